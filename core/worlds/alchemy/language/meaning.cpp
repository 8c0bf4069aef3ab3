#include "worlds/alchemy/language/meaning.h"

#include "support/strings.h"

#include <stdexcept>

namespace statelens::alchemy {
namespace {

/// Builds clauses from the marks of a parse, in order.
class ClauseBuilder {
public:
    void apply(std::string_view mark, int value) {
        if (mark == "aside" || mark == "endAside") {
            asideDepth_ += mark == "aside" ? 1 : -1;
        } else if (asideDepth_ == 0 && !applyToStructure(mark) && !applyToClause(mark, value) &&
                   !applyToPosition(mark, value) && !applyToDescription(mark, value)) {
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
            {"vessel", &Description::isVessel},
            {"vague", &Description::isVague},
            {"mixture", &Description::isMixture},
            {"pronoun", &Description::isPronoun},
            {"recent", &Description::isRecent},
            {"other", &Description::isOther},
            {"remaining", &Description::isRemaining},
            {"ofThatColour", &Description::isOfThatColour},
            {"formerSource", &Description::isFormerSource}};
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
    int asideDepth_ = 0;
    bool inTarget_ = false;
    bool inAnchor_ = false;
    bool contradictsItself_ = false;
};

} // namespace

std::vector<Clause> clausesOf(const std::vector<Grammar::Mark>& marks, const std::vector<Word>& words) {
    ClauseBuilder builder;
    for (const Grammar::Mark& mark : marks) {
        builder.apply(mark.name, mark.position > 0 ? words[mark.position - 1].value : 0);
    }
    return builder.contradictsItself() ? std::vector<Clause>() : builder.clauses();
}

} // namespace statelens::alchemy
