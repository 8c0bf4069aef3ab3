#include "worlds/alchemy/generator.h"

#include "worlds/alchemy/wording.h"

#include <algorithm>

namespace statelens::alchemy {
namespace {

constexpr std::size_t instructionCount = 5;
// A mix needs an earlier pour. These chances bring drains, pours and mixes to about 50, 32 and 18 percent.
constexpr double mixChance = 0.74;
constexpr double pourChance = 0.55;
constexpr double pronounChance = 0.25;
constexpr double colourReferenceChance = 0.15;
constexpr double colourMentionChance = 0.75;

std::string unitsInWords(std::size_t units) {
    constexpr std::array<std::string_view, beakerCapacity> words{"one unit", "two units", "three units", "four units"};
    return std::string(words.at(units - 1));
}

std::optional<Action> randomAction(const Bench& bench, Random& random) {
    std::array<std::vector<Action>, 3> byKind;
    for (const Action& action : possibleActions(bench)) {
        // SCONE never pours into an empty beaker.
        if (!bench[action.target].empty()) {
            byKind.at(static_cast<std::size_t>(action.kind)).push_back(action);
        }
    }
    const auto& [drains, pours, mixes] = byKind;
    if (!mixes.empty() && random.chance(mixChance)) {
        return random.pick(mixes);
    }
    if (!pours.empty() && random.chance(pourChance)) {
        return random.pick(pours);
    }
    return drains.empty() ? std::nullopt : std::optional(random.pick(drains));
}

/// Words one action, knowing the bench before it and the beaker that the previous one ended in.
class Narrator {
public:
    Narrator(const Bench& bench, std::optional<std::size_t> topic, Random& random)
        : bench_(bench), topic_(topic), random_(random) {}

    std::string sentence(const Action& action) {
        const Beaker& units = bench_[action.source];
        const Beaker moved(action.kind == ActionKind::Mix ? units.begin() : units.end() - action.units, units.end());
        const auto shorthand = shorthandFor(action.source);
        const std::string source = shorthand.value_or(beakerName(action.source));
        const bool namesColours = !shorthand && random_.chance(colourMentionChance);
        if (action.kind == ActionKind::Mix) {
            return namesColours ? "mix the " + colourList(moved) + " in " + source : "mix " + source;
        }
        const bool namesColour = namesColours && coloursIn(moved).size() == 1;
        const std::string amount = unitsInWords(action.units) + (namesColour ? " of " + colourList(moved) : "");
        if (action.kind == ActionKind::Drain) {
            return "drain " + amount + " from " + source;
        }
        const std::string target = shorthandFor(action.target).value_or(beakerName(action.target));
        return "pour " + (namesColour ? amount + " from " : "") + source + " into " + target;
    }

private:
    /// Sometimes "it" or "the red beaker", where that can mean only this beaker.
    std::optional<std::string> shorthandFor(std::size_t position) {
        if (position == topic_ && random_.chance(pronounChance)) {
            return "it";
        }
        const Beaker& units = bench_[position];
        const auto sharesColour = [&](const Beaker& other) { return std::ranges::count(other, units.front()) > 0; };
        if (coloursIn(units).size() == 1 && std::ranges::count_if(bench_, sharesColour) == 1 &&
            random_.chance(colourReferenceChance)) {
            return "the " + colourList(units) + " beaker";
        }
        return std::nullopt;
    }

    const Bench& bench_;
    std::optional<std::size_t> topic_;
    Random& random_;
};

Step stepOf(std::string text, const Bench& bench) {
    return {.text = std::move(text), .states = {{goldLayer, stateOf(bench)}}};
}

/// Ends early if every beaker runs dry.
std::vector<Step> randomSteps(Random& random) {
    const std::vector<Colour> colours(pureColours.begin(), pureColours.end());
    Bench bench;
    std::ranges::generate(bench, [&] { return randomBeaker(colours, random); });
    std::vector<Step> steps{stepOf(describe(bench), bench)};
    std::optional<std::size_t> topic;
    while (steps.size() <= instructionCount) {
        const auto action = randomAction(bench, random);
        if (!action) {
            break;
        }
        std::string text = Narrator(bench, topic, random).sentence(*action);
        bench = after(*action, bench);
        topic = action->target;
        steps.push_back(stepOf(std::move(text), bench));
    }
    return steps;
}

} // namespace

Beaker randomBeaker(const std::vector<Colour>& colours, Random& random) {
    const std::size_t volume = random.below(beakerCapacity + 1);
    return Beaker(volume, random.pick(colours));
}

Transcript generateTranscript(Random& random) {
    Transcript transcript{.domain = std::string(domainName)};
    while (transcript.steps.size() <= instructionCount) {
        transcript.steps = randomSteps(random);
    }
    return transcript;
}

std::string plainSentence(const Action& action) {
    const std::string source = beakerName(action.source);
    if (action.kind == ActionKind::Drain) {
        return "drain " + unitsInWords(action.units) + " from " + source;
    }
    return action.kind == ActionKind::Mix ? "mix " + source : "pour " + source + " into " + beakerName(action.target);
}

} // namespace statelens::alchemy
