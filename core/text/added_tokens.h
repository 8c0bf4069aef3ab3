#pragma once

#include "text/subword_model.h"

#include <array>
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
    /// Each from the longest to the shortest.
    std::array<std::vector<std::pair<AddedToken, TokenId>>, 256> byFirstByte_;
};

} // namespace statelens
