#pragma once

#include "text/subword_model.h"

#include <map>
#include <vector>

namespace statelens {

/// A token that is found in the text as a whole, before the rest is split. The flags are those of tokenizer.json.
struct AddedToken {
    std::string content;
    bool special = true;
    bool normalized = false; ///< sought after normalisation rather than before
    bool singleWord = false;
    bool stripsLeft = false; ///< swallows the white space before it
    bool stripsRight = false;
};

/// Finds added tokens: the leftmost, and the longest of those.
class AddedTokenFinder {
public:
    /// An added token, or the ordinary text between two.
    struct Segment {
        std::string_view text;
        std::optional<TokenId> id;
    };

    void add(AddedToken token, TokenId id);
    std::vector<Segment> split(std::string_view text, bool findSpecial) const;

private:
    struct Entry {
        AddedToken token;
        TokenId id;
    };
    struct Node {
        std::map<char, std::size_t> children;
        std::optional<Entry> entry;
    };

    const Entry* longestAtStart(std::string_view text) const;

    /// A trie whose root comes first, because Gemma has thousands of tokens that start alike.
    std::vector<Node> nodes_ = std::vector<Node>(1);
};

} // namespace statelens
