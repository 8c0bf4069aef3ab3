#include "worlds/alchemy/language/parser.h"

#include "support/strings.h"
#include "worlds/alchemy/language/meaning.h"
#include "worlds/alchemy/language/rules.h"

#include <algorithm>

namespace statelens::alchemy {
namespace {

constexpr std::size_t maxSentenceBytes = 500;
/// A shorter sentence has too little left to vouch for a repair.
constexpr std::size_t fewestWordsToRepair = 6;

/// Words that people scatter freely, and whose loss changes no meaning.
constexpr std::array<std::string_view, 14> fillers{"the", "a",  "of",   "out",      "away",     "back",     "only",
                                                   "all", "up", "very", "directly", "together", "chemical", "color"};

/// These can stand almost anywhere in a sentence of any length.
constexpr std::array<std::string_view, 11> adverbs{"completely", "thoroughly", "again",     "also",   "too", "now",
                                                   "then",       "just",       "currently", "please", "once"};
constexpr std::array<std::string_view, 6> oftenTypedTwice{"the", "of", "into", "to", "from", "for"};

/// Undoes one slip such as "from the the first". More than one is a model stuck in a loop.
void dropOneDoubledWord(std::vector<Word>& words) {
    const auto doubled = std::ranges::adjacent_find(words, {}, &Word::spelling);
    if (words.size() > fewestWordsToRepair && doubled != words.end() &&
        std::ranges::count(oftenTypedTwice, doubled->lemma) > 0) {
        words.erase(doubled);
    }
}

std::vector<Word> withoutAdverbs(const std::vector<Word>& words) {
    constexpr std::size_t mostAdverbs = 3;
    std::vector<Word> kept = words;
    const auto dropped =
        std::erase_if(kept, [](const Word& word) { return std::ranges::count(adverbs, word.lemma) > 0; });
    return dropped <= mostAdverbs && dropped < kept.size() ? kept : words;
}

/// Words that come twice in a row, as in "out of the of the"; empty if there are none.
std::string repeatedWords(const std::vector<Word>& words) {
    const auto isSame = [](const Word& one, const Word& other) {
        return one.lemma == other.lemma && asciiLower(one.spelling) == asciiLower(other.spelling);
    };
    for (auto first = words.begin(); first != words.end(); ++first) {
        for (auto second = first + 1; second - first <= words.end() - second; ++second) {
            if (std::equal(first, second, second, isSame)) {
                return {first->spelling.begin(), (second - 1)->spelling.end()};
            }
        }
    }
    return "";
}

std::string faultAt(const std::vector<Word>& words, std::size_t stumble) {
    if (stumble == words.size()) {
        return "it breaks off before it is an instruction";
    }
    const Word& word = words[stumble];
    return word.lemma.empty() ? concat("\"", word.spelling, "\" is not a known word")
                              : concat("it stops making sense at word ", stumble + 1, ", \"", word.spelling, "\"");
}

Instruction unreadable(std::string fault) {
    return {.fault = std::move(fault)};
}

} // namespace

Parser::Parser() : grammar_(instructionRules()), lexicon_(grammar_.vocabulary()) {}

Instruction Parser::parse(std::string_view sentence) const {
    if (sentence.size() > maxSentenceBytes) {
        return unreadable(concat("it is longer than the limit of ", maxSentenceBytes, " bytes"));
    }
    std::vector<Word> words = lexicon_.words(sentence);
    std::erase_if(words, [](const Word& word) { return word.isAside; });
    if (words.empty()) {
        return unreadable("it has no words");
    }
    if (words.size() > Grammar::maxWords) {
        return unreadable(concat("it is longer than the limit of ", Grammar::maxWords, " words"));
    }
    dropOneDoubledWord(words);
    if (const std::string repeated = repeatedWords(words); !repeated.empty()) {
        return unreadable("it repeats \"" + repeated + "\"");
    }
    const Grammar::Parse parse = parseWords(words);
    Instruction instruction{.clauses = parse.marks ? clausesOf(*parse.marks, words)
                                                   : clausesAfterRepair(words, parse.wordsRead)};
    if (instruction.clauses.empty()) {
        return unreadable(parse.marks ? "it gives one beaker two positions" : faultAt(words, parse.wordsRead));
    }
    for (const Word& word : words) {
        if (word.lemma == colourLemma && word.value == foreignColour) {
            instruction.foreignColour = asciiLower(word.spelling);
        }
    }
    return instruction;
}

Grammar::Parse Parser::parseWords(const std::vector<Word>& words) const {
    std::vector<std::string_view> lemmas(words.size());
    std::ranges::transform(words, lemmas.begin(), &Word::lemma);
    return grammar_.parse(lemmas);
}

/// Drops the adverbs. Failing that, it drops one filler, at or just before the word that the grammar stumbled over.
/// More freedom than that lets word salad through, and touching the last word would pass a sentence that was cut short.
/// An unknown word is never dropped: "the thirst beaker" is not "the beaker".
std::vector<Clause> Parser::clausesAfterRepair(const std::vector<Word>& words, std::size_t stumble) const {
    if (const std::vector<Word> plain = withoutAdverbs(words); plain.size() < words.size()) {
        if (const auto marks = parseWords(plain).marks) {
            return clausesOf(*marks, plain);
        }
    }
    if (words.size() < fewestWordsToRepair || stumble == words.size()) {
        return {};
    }
    for (const std::size_t index : {stumble, stumble - 1}) {
        if (index >= words.size() - 1 || std::ranges::count(fillers, words[index].lemma) == 0) {
            continue;
        }
        std::vector<Word> repair = words;
        repair.erase(repair.begin() + static_cast<std::ptrdiff_t>(index));
        if (const auto marks = parseWords(repair).marks) {
            return clausesOf(*marks, repair);
        }
    }
    return {};
}

} // namespace statelens::alchemy
