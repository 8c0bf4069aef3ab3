#include "worlds/alchemy/beakers.h"

#include "support/strings.h"

#include <algorithm>
#include <bitset>

namespace statelens::alchemy {
namespace {

constexpr std::string_view entityPrefix = "beaker ";
constexpr std::string_view attribute = "contents";
constexpr std::string_view emptyValue = "empty";

} // namespace

std::string_view nameOf(Colour colour) {
    constexpr std::array<std::string_view, allColours.size()> names{"brown",  "green", "orange",
                                                                    "purple", "red",   "yellow"};
    return names[static_cast<std::size_t>(colour)];
}

std::optional<Colour> colourNamed(std::string_view name) {
    const auto found = std::ranges::find(allColours, name, [](Colour colour) { return nameOf(colour); });
    return found == allColours.end() ? std::nullopt : std::optional(*found);
}

std::optional<PlacedBeaker> beakerOf(const Fact& fact) {
    if (fact.attribute != attribute || !fact.entity.starts_with(entityPrefix) ||
        fact.entity.size() != entityPrefix.size() + 1) {
        return std::nullopt;
    }
    PlacedBeaker beaker{.position = static_cast<std::size_t>(fact.entity.back() - '1')};
    if (beaker.position >= beakerCount) {
        return std::nullopt;
    }
    if (fact.value == emptyValue) {
        return beaker;
    }
    for (const std::string_view word : split(fact.value, " ")) {
        const auto colour = colourNamed(word);
        if (!colour || beaker.units.size() == beakerCapacity) {
            return std::nullopt;
        }
        beaker.units.push_back(*colour);
    }
    return beaker;
}

std::optional<Bench> benchOf(const State& state) {
    Bench bench;
    std::bitset<beakerCount> given;
    for (const Fact& fact : state) {
        if (auto beaker = beakerOf(fact)) {
            given.set(beaker->position);
            bench[beaker->position] = std::move(beaker->units);
        }
    }
    return given.all() ? std::optional(std::move(bench)) : std::nullopt;
}

Fact factOf(std::size_t position, const Beaker& units) {
    Fact fact{std::string(entityPrefix) + std::to_string(position + 1), std::string(attribute),
              std::string(units.empty() ? emptyValue : "")};
    for (const Colour colour : units) {
        fact.value.append(fact.value.empty() ? "" : " ").append(nameOf(colour));
    }
    return fact;
}

State stateOf(const Bench& bench) {
    State state;
    state.reserve(beakerCount);
    for (std::size_t position = 0; position < beakerCount; ++position) {
        state.push_back(factOf(position, bench[position]));
    }
    return state;
}

std::vector<Colour> coloursIn(const Beaker& units) {
    std::vector<Colour> colours = units;
    std::ranges::sort(colours);
    colours.erase(std::unique(colours.begin(), colours.end()), colours.end());
    return colours;
}

} // namespace statelens::alchemy
