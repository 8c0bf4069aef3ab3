#include "worlds/alchemy/language/meaning.h"

#include "support/strings.h"

#include <algorithm>
#include <span>
#include <stdexcept>

namespace statelens::alchemy {
namespace {

bool isPlural(const Word& noun) {
    const std::string spelling = asciiLower(noun.spelling);
    return spelling.ends_with('s') && !spelling.ends_with("ss");
}

/// Builds clauses from the marks of a parse, in order.
class ClauseBuilder {
public:
    /// `read` holds the words before the mark.
    void apply(std::string_view mark, std::span<const Word> read) {
        const int value = read.empty() ? 0 : read.back().value;
        if (mark == "aside" || mark == "endAside") {
            asideDepth_ += mark == "aside" ? 1 : -1;
        } else if (asideDepth_ == 0 && !applyToStructure(mark) && !applyToClause(mark, value) &&
                   !applyToDoubt(mark, read) && !applyToPosition(mark, value) && !applyToDescription(mark, value)) {
            throw std::logic_error(concat("grammar: the mark ", mark, " has no meaning"));
        }
        if (mark == "vessel" && asideDepth_ == 0 && !inTarget_ && countsBeakers(read)) {
            clause().amount.doubt = Amount::Doubt::MayCountBeakers;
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
            bareNumberEnd_.reset();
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
        } else if (mark == "most") {
            amount = {Kind::AllBut, 1};
        } else if (mark == "layer") {
            for (const Colour colour : description().colours) {
                clause().layers.push_back({colour, amount});
            }
            amount = {};
        } else if (mark == "repeatedStep") {
            clause().repeatedStep = value;
        } else if (mark == "result") {
            clause().result = value == foreignColour ? Colour::Brown : static_cast<Colour>(value);
        } else {
            return false;
        }
        return true;
    }

    bool applyToDoubt(std::string_view mark, std::span<const Word> read) {
        using Doubt = Amount::Doubt;
        Amount ignored;
        Amount& amount = inTarget_ ? ignored : clause().amount;
        if (mark == "some") {
            amount.doubt = Doubt::MayBeMore;
        } else if (mark == "unitNoun") {
            amount.doubt = isPlural(read.back()) ? Doubt::None : Doubt::MayBeOneUnit;
        } else if (mark == "oneAlone") {
            amount.doubt = amount.kind == Amount::Kind::Unstated ? Doubt::MayBeOneUnit : amount.doubt;
        } else if (mark == "bare") {
            if (!inTarget_) {
                bareNumberEnd_ = read.size();
            }
        } else if (mark == "bareTarget") {
            if (bareNumberEnd_ && clause().source.parts.empty()) {
                clause().amount.doubt = Doubt::MayNameBeaker;
            }
        } else {
            return false;
        }
        return true;
    }

    /// Whether a number without a unit belongs to the noun just read, as in "two beakers" or "one of the red beakers",
    /// but not in "two from the red beaker" or "two of the first beaker".
    bool countsBeakers(std::span<const Word> read) {
        if (!bareNumberEnd_ || read.size() <= *bareNumberEnd_ || clause().source.parts.size() > 1) {
            return false;
        }
        constexpr std::array<std::string_view, 5> prepositions{"of", "from", "in", "inside", "within"};
        const auto phrase = read.subspan(*bareNumberEnd_);
        const auto preposition = std::ranges::find_first_of(phrase, prepositions, {}, &Word::lemma);
        return preposition == phrase.end() || (preposition->lemma == "of" && isPlural(read.back()));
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
            {"vessel", &Description::isVessel},         {"vague", &Description::isVague},
            {"mixture", &Description::isMixture},       {"pronoun", &Description::isPronoun},
            {"recent", &Description::isRecent},         {"other", &Description::isOther},
            {"remaining", &Description::isRemaining},   {"ofThatColour", &Description::isOfThatColour},
            {"indefinite", &Description::isIndefinite}, {"formerSource", &Description::isFormerSource}};
        if (const auto flag = flags.find(mark); flag != flags.end()) {
            description().*(flag->second) = true;
        } else if (mark == "colour") {
            if (value != foreignColour) {
                description().colours.push_back(static_cast<Colour>(value));
            }
        } else if (mark == "volume" || mark == "single") {
            description().volume = mark == "volume" ? value : 1;
        } else if (mark == "vacant") {
            description().volume = 0;
        } else if (mark == "full" || mark == "halfFull") {
            description().volume = int{beakerCapacity} / (mark == "full" ? 1 : 2);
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
    std::optional<std::size_t> bareNumberEnd_; ///< the position after an amount that has no word for its unit
    int asideDepth_ = 0;
    bool inTarget_ = false;
    bool inAnchor_ = false;
    bool contradictsItself_ = false;
};

} // namespace

std::vector<Clause> clausesOf(const std::vector<Grammar::Mark>& marks, const std::vector<Word>& words) {
    ClauseBuilder builder;
    for (const Grammar::Mark& mark : marks) {
        builder.apply(mark.name, std::span(words).first(mark.position));
    }
    return builder.contradictsItself() ? std::vector<Clause>() : builder.clauses();
}

} // namespace statelens::alchemy
