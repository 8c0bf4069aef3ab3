#include "worlds/alchemy/language/lexicon.h"

#include "support/strings.h"
#include "worlds/alchemy/beakers.h"
#include "worlds/alchemy/language/spelling.h"

#include <algorithm>
#include <charconv>

namespace statelens::alchemy {
namespace {

/// In the order of Colour. People saw these as pictures, in which brown looked reddish.
constexpr std::array<std::string_view, allColours.size()> colourWords{"brown browns brownish maroon auburn mauve muddy",
                                                                      "green greens lime",
                                                                      "orange oranges",
                                                                      "purple purples violet pink magenta lavender",
                                                                      "red reds crimson scarlet",
                                                                      "yellow yellows mustard golden gold"};
constexpr std::string_view foreignColourWords = "blue black white grey gray cyan teal turquoise  indigo beige";

constexpr std::array<std::string_view, 13> numberWords{"zero",  "",      "two",  "three", "four",   "five",  "six",
                                                       "seven", "eight", "nine", "ten",   "eleven", "twelve"};
constexpr std::array<std::string_view, 13> ordinalWords{"zeroth",       "first initial",  "second secondmost",
                                                        "third thirds", "fourth fourths", "fifth fifths",
                                                        "sixth sixths", "seventh",        "eighth",
                                                        "ninth",        "tenth",          "eleventh",
                                                        "twelfth"};

/// The first word of each group is its lemma. The others are its inflections and synonyms, never misspellings.
constexpr std::array synonyms{
    "beaker beakers flask flasks jar jars container containers vial vials vessel cup glass tube bottle",
    "chemical chemicals liquid liquids fluid fluids content contents solution solutions substance substances compound "
    "ink liquor "
    "element elements stuff water potion",
    "unit units part parts portion portions line lines tick ticks measure measures measurement section sections ounce "
    "ounces notch notches level levels layer layers liter liters litre litres mark marks ml dose serving",
    "pour pours pouring poured tip decant", "throw throws throwing thrown threw toss tossing tossed chuck spill flush",
    "drain drains draining drained remove removes removing removed discard discards discarding discarded delete "
    "eliminate subtract siphon ditch trash",
    "dump dumps dumping dumped", "empty empties emptying emptied clear",
    "add adds adding transfer transfers transferring transferred move moving moved put putting place placed",
    "take takes taking took grab pick", "reduce reducing reduced lower decrease", "dispose disposing disposed",
    "mix mixes mixing stir stirs stirring shake blend blends swirl agitate react reacts reacting",
    "mixed stirred blended combined reacted", "combine combines combining merge",
    "mixture mixtures combination concoction", "result results", "amount amounts volume quantity",
    "match matches equal even", "fill refill replace", "toward towards", "use using",
    "turn turns turning turned become becomes became becoming change changes changed changing",
    "make makes making made create creates creating forms forming formed produce produces producing obtain yield",
    "leave leaves leaving keep keeping", "containing contains contain contained holding holds hold has have having",
    "remaining leftover", "remains remain", "next subsequent following", "rest remainder balance leftovers",
    "entire whole", "middle center centre central centermost middlemost innermost",
    "farthest furthest farther further extreme", "nearest closest", "left lefthand", "right righthand", "last final",
    "largest larger bigger biggest large big fullest fuller tallest", "smallest smaller small lesser shortest emptiest",
    "color colors colour colours colored coloured", "directly immediately immediate",
    "adjacent neighboring neighbouring", "neighbor neighbour", "quarter quarters",
    "step steps action process procedure instruction", "labeled labelled numbered", "previous previously earlier prior",
    "completely entirely fully altogether totally uniformly evenly",
    "thoroughly properly vigorously gently carefully slowly quickly instantly suddenly magically eventually simply "
    "somehow slightly",
    "lastly firstly secondly thirdly fourthly afterwards afterward additionally subsequently",
    "watch observe see notice", "start starting begin beginning finish continue continuing proceed", "until till",
    "into onto atop", "do doing does", "is are was were be been being", "'s",
    // No rule has these, but the parser drops the first as an adverb, and the others must not be corrected.
    "currently", "not never don dont without nor or if"};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
}

/// The length of the number, word, possessive or sign with which the text starts; 0 at other punctuation.
std::size_t tokenLength(std::string_view text) {
    const auto endOfRun = [&](std::size_t start, auto belongs) {
        return static_cast<std::size_t>(std::find_if_not(text.begin() + start, text.end(), belongs) - text.begin());
    };
    if (isDigit(text[0])) {
        const std::size_t digits = endOfRun(0, isDigit);
        const std::string suffix = asciiLower(text.substr(digits, 2));
        const bool isOrdinal = suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th";
        return isOrdinal ? endOfRun(digits, isLetter) : digits;
    }
    if (text[0] == '\'') {
        return endOfRun(1, isLetter) == 2 && asciiLower(text.substr(1, 1)) == "s" ? 2 : 0;
    }
    return std::string_view("/%&").find(text[0]) != std::string_view::npos ? 1 : endOfRun(0, isLetter);
}

} // namespace

Lexicon::Lexicon(const std::vector<std::string_view>& furtherWords) {
    for (std::size_t colour = 0; colour < colourWords.size(); ++colour) {
        add(colourWords[colour], allColours[colour] == Colour::Brown ? brownLemma : colourLemma,
            static_cast<int>(colour));
    }
    add("one ones", "one", 1);
    add("both", "both", 2);
    for (std::size_t number = 0; number < numberWords.size(); ++number) {
        add(numberWords[number], numberLemma, static_cast<int>(number));
        add(ordinalWords[number], ordinalLemma, static_cast<int>(number));
    }
    for (const std::string_view group : synonyms) {
        add(group, group.substr(0, group.find(' ')), 0);
    }
    for (const std::string_view word : furtherWords) {
        add(word, word, 0);
    }
    add(foreignColourWords, colourLemma, foreignColour);
}

void Lexicon::add(std::string_view spellings, std::string_view lemma, int value) {
    for (const std::string_view spelling : split(spellings, " ")) {
        if (!spelling.empty() && indexOf_.emplace(spelling, entries_.size()).second) {
            entries_.push_back({spelling, lemma, value});
        }
    }
}

const Lexicon::Entry* Lexicon::find(std::string_view spelling) const {
    const auto found = indexOf_.find(spelling);
    return found == indexOf_.end() ? nullptr : &entries_[found->second];
}

const Lexicon::Entry* Lexicon::corrected(std::string_view spelling) const {
    const Entry* meant = nullptr;
    for (const Entry& entry : entries_) {
        if (isSlipFor(spelling, entry.spelling)) {
            if (meant != nullptr && (meant->lemma != entry.lemma || meant->value != entry.value)) {
                return nullptr;
            }
            meant = &entry;
        }
    }
    return meant;
}

void Lexicon::append(std::string_view spelling, bool isAside, std::vector<Word>& words) const {
    constexpr std::size_t longestRepaired = 24;
    constexpr int largestNumber = 1'000'000;
    if (isDigit(spelling[0])) {
        int value = largestNumber;
        std::from_chars(spelling.data(), spelling.data() + spelling.size(), value);
        words.push_back(
            {isDigit(spelling.back()) ? numberLemma : ordinalLemma, std::min(value, largestNumber), spelling, isAside});
        return;
    }
    const std::string lower = asciiLower(spelling);
    const Entry* entry = find(lower);
    if (entry == nullptr && lower.size() <= longestRepaired && !isLookalike(lower)) {
        entry = corrected(lower);
        for (std::size_t cut = 2; entry == nullptr && cut < lower.size(); ++cut) {
            if (find(lower.substr(0, cut)) != nullptr && mayLackSpaceBefore(lower.substr(cut))) {
                append(spelling.substr(0, cut), isAside, words);
                append(spelling.substr(cut), isAside, words);
                return;
            }
        }
    }
    words.push_back(entry != nullptr ? Word{entry->lemma, entry->value, spelling, isAside}
                                     : Word{{}, 0, spelling, isAside});
}

std::vector<Word> Lexicon::words(std::string_view sentence) const {
    std::vector<Word> words;
    bool isAside = false;
    while (!sentence.empty()) {
        const std::size_t length = tokenLength(sentence);
        if (length > 0) {
            append(sentence.substr(0, length), isAside, words);
        } else if (sentence[0] == '(' || sentence[0] == ')') {
            isAside = sentence[0] == '(';
        }
        sentence.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return words;
}

} // namespace statelens::alchemy
