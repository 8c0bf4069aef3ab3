#include "worlds/alchemy/interpreter.h"

#include "support/strings.h"
#include "worlds/alchemy/wording.h"

#include <algorithm>
#include <functional>

namespace statelens::alchemy {
namespace {

using Kind = Amount::Kind;

Interpretation impossible(std::string obstacle) {
    return {.obstacle = std::move(obstacle)};
}

Interpretation checked(const Action& action, const Bench& bench) {
    auto obstacle = obstacleTo(action, bench);
    return obstacle ? impossible(std::move(*obstacle)) : Interpretation{action};
}

/// The colours of what is to be moved, as opposed to those that only say which beaker is meant.
std::vector<Colour> coloursMoved(const Reference& source) {
    const auto part = std::ranges::find_if(source.parts, [](const Description& description) {
        return !description.isVessel && !description.colours.empty();
    });
    return part == source.parts.end() ? std::vector<Colour>() : part->colours;
}

/// The units that an amount comes to, out of so many; nothing if that is not a whole number.
std::optional<int> unitsIn(const Amount& amount, int available) {
    if (amount.kind == Kind::Units) {
        return amount.count;
    }
    if (amount.kind == Kind::AllBut) {
        return available - amount.count;
    }
    if (amount.kind != Kind::Fraction) {
        return available;
    }
    if (amount.denominator > 0 && available * amount.count % amount.denominator == 0) {
        return available * amount.count / amount.denominator;
    }
    // People also call one mark on the glass a quarter.
    return amount.denominator == beakerCapacity ? std::optional(amount.count) : std::nullopt;
}

/// The units that the layers come to, if exactly those lie on top.
std::optional<std::size_t> unitsInLayers(const std::vector<Layer>& layers, const Beaker& units) {
    Beaker wanted;
    for (const Layer& layer : layers) {
        const auto present = static_cast<int>(std::ranges::count(units, layer.colour));
        const int count = unitsIn(layer.amount, present).value_or(0);
        if (count < 1 || count > present) {
            return std::nullopt;
        }
        wanted.insert(wanted.end(), count, layer.colour);
    }
    const bool liesOnTop =
        wanted.size() <= units.size() && std::is_permutation(wanted.begin(), wanted.end(), units.rbegin());
    return liesOnTop ? std::optional(wanted.size()) : std::nullopt;
}

Interpretation transfer(const Clause& clause, std::size_t source, std::size_t target, const Bench& bench) {
    const Beaker& units = bench[source];
    const ActionKind kind = clause.verb == Verb::Drain ? ActionKind::Drain : ActionKind::Pour;
    if (units.empty()) {
        return impossible(beakerName(source) + " is empty");
    }
    if (!clause.layers.empty()) {
        const auto count = unitsInLayers(clause.layers, units);
        return count ? checked({kind, source, target, *count}, bench)
                     : impossible("those amounts do not lie on top in " + beakerName(source));
    }
    const std::vector<Colour> colours = coloursMoved(clause.source);
    const auto isMeant = [&](Colour colour) { return colours.empty() || std::ranges::count(colours, colour) > 0; };
    const auto onTop = static_cast<int>(std::find_if_not(units.rbegin(), units.rend(), isMeant) - units.rbegin());
    if (onTop == 0) {
        return impossible(
            concat("the ", colourList(colours), " in ", beakerName(source), " lies under ", nameOf(units.back())));
    }
    const auto count = unitsIn(clause.amount, onTop);
    if (!count) {
        return impossible(concat(clause.amount.count, "/", clause.amount.denominator, " of ", unitCount(onTop),
                                 " is not a whole number of units"));
    }
    if (*count < 1) {
        return impossible("it would take nothing out of " + beakerName(source));
    }
    if (*count > onTop && onTop < std::ssize(units)) {
        return impossible(concat(beakerName(source), " has only ", unitCount(onTop), " of ", colourList(colours),
                                 " on top, not ", *count));
    }
    return checked({kind, source, target, static_cast<std::size_t>(*count)}, bench);
}

Interpretation attempt(const Clause& clause, std::size_t source, std::size_t target, const Bench& bench) {
    if (clause.verb == Verb::Mix || (clause.verb == Verb::Combine && source == target)) {
        return checked({ActionKind::Mix, source, source, 0}, bench);
    }
    return transfer(clause, source, target, bench);
}

bool hasTarget(const Clause& clause) {
    return clause.verb == Verb::Pour || clause.verb == Verb::Combine;
}

/// The clause with "the same amount" as a number; nothing if no amount has been spoken of.
std::optional<Clause> withAmountStated(Clause clause, const Scene& scene) {
    if (clause.amount.kind == Kind::AsBefore) {
        if (scene.history.empty() || !scene.history.back()) {
            return std::nullopt;
        }
        clause.amount = {Kind::Units, static_cast<int>(scene.history.back()->units)};
    }
    return clause;
}

/// "Mix the red with the green" stirs a beaker that holds both, if there is one.
std::optional<Clause> asStirring(const Clause& clause, const Scene& scene) {
    if (clause.verb != Verb::Combine || coloursMoved(clause.source).empty() || coloursMoved(clause.target).empty()) {
        return std::nullopt;
    }
    Clause mix{.verb = Verb::Mix, .source = clause.source};
    std::ranges::copy(clause.target.parts, std::back_inserter(mix.source.parts));
    return interpret(mix, scene).action ? std::optional(std::move(mix)) : std::nullopt;
}

Referents sourcesOf(const Clause& clause, const Scene& scene) {
    Reference source = clause.source;
    if (clause.verb == Verb::Mix) {
        // "Mix the chemicals" can mean only a beaker that has something to mix.
        source.parts.push_back({.isMixture = true});
    }
    Referents sources = resolve(source, scene);
    if (sources.positions.empty() && clause.verb == Verb::Mix) {
        sources = resolve(clause.source, scene);
    }
    if (hasTarget(clause) && clause.amount.kind == Kind::Units) {
        // People pour whole beakers, so "the two units of red" also says which beaker.
        const auto holdsAmount = [&](std::size_t at) { return std::ssize(scene.bench[at]) == clause.amount.count; };
        std::stable_partition(sources.positions.begin(), sources.positions.end(), holdsAmount);
        if (std::ranges::any_of(sources.tied, holdsAmount)) {
            std::erase_if(sources.tied, std::not_fn(holdsAmount));
        }
    }
    return sources;
}

Referents targetsOf(const Clause& clause, const Scene& scene, std::size_t source) {
    return hasTarget(clause) ? resolve(clause.target, scene, source) : Referents{{source}};
}

/// The clause with its amount taken in the other sense that the words have, if they have one.
std::optional<Clause> inOtherSense(Clause clause) {
    switch (clause.amount.doubt) {
    case Amount::Doubt::None:
        return std::nullopt;
    case Amount::Doubt::MayBeOneUnit:
        clause.amount = {Kind::Units, 1};
        break;
    case Amount::Doubt::MayBeMore:
        clause.amount = {Kind::Units, 2};
        break;
    case Amount::Doubt::MayCountBeakers:
        clause.source.parts.push_back({.isVessel = true, .isIndefinite = true});
        clause.amount = {Kind::All};
        break;
    case Amount::Doubt::MayNameBeaker:
        clause.source.parts = {{.number = clause.amount.count}};
        clause.amount = {Kind::All};
        break;
    }
    return clause;
}

} // namespace

Interpretation interpret(const Clause& clause, const Scene& scene) {
    if (clause.result.value_or(Colour::Brown) != Colour::Brown) {
        return impossible(concat("mixing makes brown, not ", nameOf(*clause.result)));
    }
    const auto stated = withAmountStated(clause, scene);
    if (!stated) {
        return impossible("no amount has been spoken of");
    }
    if (const auto mix = asStirring(clause, scene)) {
        return interpret(*mix, scene);
    }
    const Referents sources = sourcesOf(*stated, scene);
    std::vector<std::string> obstacles;
    Interpretation likeliest;
    for (const std::size_t from : sources.positions) {
        const Referents targets = targetsOf(clause, scene, from);
        for (const std::size_t to : targets.positions) {
            Interpretation reading = attempt(*stated, from, to, scene.bench);
            if (!reading.action) {
                obstacles.push_back(std::move(reading.obstacle));
            } else if (likeliest.action) {
                ++likeliest.rivals;
            } else {
                likeliest = std::move(reading);
            }
        }
        obstacles.push_back(targets.obstacle);
    }
    return likeliest.action ? likeliest : impossible(obstacles.empty() ? sources.obstacle : obstacles.front());
}

std::vector<std::optional<Action>> openReadings(const Clause& clause, const Scene& scene) {
    std::vector<std::optional<Action>> readings{interpret(clause, scene).action};
    const auto stated = withAmountStated(asStirring(clause, scene).value_or(clause), scene);
    if (!readings.front() || !stated) {
        return readings;
    }
    for (const std::size_t from : sourcesOf(*stated, scene).best()) {
        for (const std::size_t to : targetsOf(*stated, scene, from).best()) {
            // Nobody means a beaker to be poured into itself.
            if (from != to || stated->verb != Verb::Pour) {
                readings.push_back(attempt(*stated, from, to, scene.bench).action);
            }
        }
    }
    if (const auto other = inOtherSense(*stated)) {
        // A less likely sense counts only where it is possible.
        std::ranges::copy_if(openReadings(*other, scene), std::back_inserter(readings),
                             [](const std::optional<Action>& action) { return action.has_value(); });
    }
    return readings;
}

Clause completed(Clause repetition, const Clause& original, const Action& previous) {
    // "Do the same into the last one" pours, whatever came before.
    repetition.verb = repetition.target.parts.empty() ? original.verb : Verb::Pour;
    if (repetition.amount.kind == Kind::Unstated) {
        repetition.amount = original.amount;
    }
    if (repetition.target.parts.empty()) {
        repetition.target.parts.push_back({.number = static_cast<int>(previous.target) + 1});
    }
    if (repetition.source.parts.empty()) {
        repetition.source.parts.push_back({.number = static_cast<int>(previous.source) + 1});
    }
    return repetition;
}

} // namespace statelens::alchemy
