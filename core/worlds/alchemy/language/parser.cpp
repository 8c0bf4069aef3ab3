#include "worlds/alchemy/language/parser.h"

#include "support/strings.h"
#include "worlds/alchemy/language/rules.h"

#include <algorithm>

namespace statelens::alchemy {
namespace {

constexpr std::size_t maxSentenceBytes = 500;
/// A shorter sentence has too little left to vouch for a word that is skipped.
constexpr std::size_t fewestWordsToSkipOne = 6;

/// Builds clauses from the marks of a parse, in order.
class ClauseBuilder {
public:
    void apply(std::string_view mark, int value) {
        if (!applyToStructure(mark) && !applyToClause(mark, value) && !applyToPosition(mark, value) &&
            !applyToDescription(mark, value)) {
            throw std::logic_error(concat("grammar: the mark ", mark, " has no meaning"));
        }
    }

    /// Whether it names two positions for one beaker, as in "the first beaker second from the left".
    bool contradictsItself() const { return contradictsItself_; }
    const std::vector<Clause>& clauses() const { return clauses_; }

private:
    Clause& clause() { return clauses_.back(); }

    std::vector<Description>& parts() {
        Reference& reference = inTarget_ ? clause().target : clause().source;
        return inAnchor_ ? reference.anchor : reference.parts;
    }

    Description& description() { return parts().empty() ? parts().emplace_back() : parts().back(); }

    bool applyToStructure(std::string_view mark) {
        if (mark == "clause") {
            clauses_.emplace_back();
            inTarget_ = false;
        } else if (mark == "source" || mark == "target") {
            inTarget_ = mark == "target";
        } else if (mark == "anchor" || mark == "endAnchor") {
            inAnchor_ = mark == "anchor";
        } else if (mark == "part") {
            parts().emplace_back();
        } else {
            return false;
        }
        return true;
    }

    bool applyToClause(std::string_view mark, int value) {
        using Kind = Amount::Kind;
        static const std::unordered_map<std::string_view, Verb> verbs{
            {"drain", Verb::Drain}, {"pour", Verb::Pour}, {"mix", Verb::Mix}, {"combine", Verb::Combine}};
        // An amount within the target, as in "into the two units of red", only describes it.
        Amount ignored;
        Amount& amount = inTarget_ ? ignored : clause().amount;
        if (const auto verb = verbs.find(mark); verb != verbs.end()) {
            clause().verb = verb->second;
        } else if (mark == "units" || mark == "oneUnit") {
            amount = {Kind::Units, mark == "units" ? value : 1};
        } else if (mark == "over" || mark == "halves" || mark == "quarters" || mark == "percent") {
            amount.kind = Kind::Fraction;
            amount.denominator = mark == "over" ? value : mark == "halves" ? 2 : mark == "quarters" ? 4 : 100;
        } else if (mark == "kept") {
            amount.kind = Kind::AllBut;
        } else if (mark == "all" || mark == "asBefore") {
            amount = {mark == "all" ? Kind::All : Kind::AsBefore};
        } else if (mark == "result") {
            clause().result = value == foreignColour ? Colour::Brown : static_cast<Colour>(value);
        } else {
            return false;
        }
        return true;
    }

    bool applyToPosition(std::string_view mark, int value) {
        static const std::unordered_map<std::string_view, Side> sides{
            {"left", Side::Left}, {"right", Side::Right}, {"middle", Side::Middle}};
        static const std::unordered_map<std::string_view, Neighbour> neighbours{
            {"leftOf", Neighbour::Left}, {"rightOf", Neighbour::Right}, {"beside", Neighbour::Either}};
        if (mark == "rank" || mark == "secondRank") {
            const int rank = mark == "rank" ? value : 2;
            contradictsItself_ = contradictsItself_ || description().rank.value_or(rank) != rank;
            description().rank = rank;
        } else if (const auto side = sides.find(mark); side != sides.end()) {
            // "The last beaker from the left" is still the last.
            description().side = description().side == Side::None ? side->second : description().side;
        } else if (const auto neighbour = neighbours.find(mark); neighbour != neighbours.end()) {
            description().neighbour = neighbour->second;
        } else if (mark == "number") {
            description().number = value;
        } else {
            return false;
        }
        return true;
    }

    bool applyToDescription(std::string_view mark, int value) {
        static const std::unordered_map<std::string_view, bool Description::*> flags{
            {"vessel", &Description::isVessel},       {"vague", &Description::isVague},
            {"mixture", &Description::isMixture},     {"pronoun", &Description::isPronoun},
            {"recent", &Description::isRecent},       {"other", &Description::isOther},
            {"remaining", &Description::isRemaining}, {"formerSource", &Description::isFormerSource}};
        if (const auto flag = flags.find(mark); flag != flags.end()) {
            description().*(flag->second) = true;
        } else if (mark == "colour") {
            if (value != foreignColour) {
                description().colours.push_back(static_cast<Colour>(value));
            }
        } else if (mark == "volume" || mark == "single" || mark == "full") {
            description().volume = mark == "volume" ? value : mark == "single" ? 1 : int{beakerCapacity};
        } else if (mark == "smallest" || mark == "largest") {
            description().size = mark == "smallest" ? Size::Smallest : Size::Largest;
        } else if (mark == "step" || mark == "firstStep") {
            description().step = mark == "step" ? value : 1;
        } else {
            return false;
        }
        return true;
    }

    std::vector<Clause> clauses_;
    bool inTarget_ = false;
    bool inAnchor_ = false;
    bool contradictsItself_ = false;
};

bool isUnknown(const Word& word) {
    return word.lemma.empty();
}

bool isStutter(const Word& first, const Word& second) {
    return asciiLower(first.spelling) == asciiLower(second.spelling);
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
    if (const auto stutter = std::ranges::adjacent_find(words, isStutter); stutter != words.end()) {
        return unreadable(concat("it repeats \"", stutter->spelling, "\""));
    }
    std::string fault = "its words do not form an instruction";
    const auto unknown = std::ranges::find_if(words, isUnknown);
    const bool skipsWord = unknown != words.end();
    if (skipsWord) {
        fault = concat("\"", unknown->spelling, "\" is not a known word");
        if (words.size() < fewestWordsToSkipOne) {
            return unreadable(fault);
        }
        words.erase(unknown);
    }

    std::vector<std::string_view> lemmas;
    std::ranges::transform(words, std::back_inserter(lemmas), &Word::lemma);
    const auto marks = grammar_.parse(lemmas);
    if (!marks) {
        return unreadable(fault);
    }
    ClauseBuilder builder;
    for (const Grammar::Mark& mark : *marks) {
        builder.apply(mark.name, mark.position > 0 ? words[mark.position - 1].value : 0);
    }
    // Where the verb is left out, the skipped word may have been it.
    if (builder.contradictsItself() ||
        (skipsWord && std::ranges::count(builder.clauses(), Verb::Repeat, &Clause::verb) > 0)) {
        return unreadable(fault);
    }
    Instruction instruction{.clauses = builder.clauses()};
    for (const Word& word : words) {
        if (word.lemma == colourLemma && word.value == foreignColour) {
            instruction.foreignColour = asciiLower(word.spelling);
        }
    }
    return instruction;
}

} // namespace statelens::alchemy
