#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace statelens::alchemy {

/// The lemmas of words whose meaning is their value.
inline constexpr std::string_view numberLemma = "#";
inline constexpr std::string_view ordinalLemma = "#th";
inline constexpr std::string_view colourLemma = "#colour";
inline constexpr std::string_view brownLemma = "#brown";
/// The value of a colour word, such as "blue", that no chemical has.
inline constexpr int foreignColour = -1;

struct Word {
    std::string_view lemma;    ///< empty for a word that the lexicon does not know
    int value = 0;             ///< a number, a rank or a Colour
    std::string_view spelling; ///< points into the sentence
    bool isAside = false;      ///< stands in parentheses
};

/// Turns spellings into lemmas: it folds synonyms and inflections, and corrects typing errors that are not words.
class Lexicon {
public:
    /// The further words are their own lemmas. Their text must outlive the lexicon.
    explicit Lexicon(const std::vector<std::string_view>& furtherWords);

    std::vector<Word> words(std::string_view sentence) const;
    /// Whether this lower-case spelling is read as it stands, without a correction.
    bool knows(std::string_view spelling) const { return find(spelling) != nullptr; }

private:
    struct Entry {
        std::string_view spelling;
        std::string_view lemma;
        int value = 0;
    };

    void add(std::string_view spellings, std::string_view lemma, int value);
    const Entry* find(std::string_view spelling) const;
    /// Nothing where the spelling is a slip for no word, or for several that differ in meaning.
    const Entry* corrected(std::string_view spelling) const;
    void append(std::string_view spelling, bool isAside, std::vector<Word>& words) const;

    std::vector<Entry> entries_;
    std::unordered_map<std::string_view, std::size_t> indexOf_;
};

} // namespace statelens::alchemy
