#pragma once

#include <bitset>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace statelens::alchemy {

/// Matches sentences against rules in this notation:
///
///     Name = word Rule [optional] (this | that) {mark} ;
///
/// Names start with a capital, and a rule uses only those above it. The last rule is the sentence. Of several parses,
/// the one wins that takes earlier alternatives and more optional parts, from left to right. "--" starts a comment.
class Grammar {
public:
    /// A mark that the parse passed after reading `position` words.
    struct Mark {
        std::string_view name;
        std::size_t position = 0;
    };

    struct Parse {
        std::optional<std::vector<Mark>> marks; ///< nothing unless all the words form a sentence
        std::size_t wordsRead = 0;              ///< how many of them can start a sentence
    };

    static constexpr std::size_t maxWords = 63;

    /// The text must outlive the grammar.
    explicit Grammar(std::string_view rules);

    const std::vector<std::string_view>& vocabulary() const { return vocabulary_; }
    Parse parse(const std::vector<std::string_view>& words) const;

private:
    class RuleReader;
    class Chart;

    static constexpr std::size_t maxVocabulary = 512;

    struct Node {
        enum class Kind { Word, Mark, Sequence, Choice } kind;
        std::string_view mark;
        std::vector<std::size_t> children;
        std::bitset<maxVocabulary + 1> firstWords; ///< the last bit, never set, stands for any other word
        bool mayBeEmpty = false;
        std::optional<std::size_t> rule; ///< its number, where this is the body of one
    };

    std::vector<Node> nodes_; ///< the sentence is the last
    std::size_t ruleCount_ = 0;
    std::vector<std::string_view> vocabulary_;
    std::unordered_map<std::string_view, std::size_t> wordIds_;
};

} // namespace statelens::alchemy
