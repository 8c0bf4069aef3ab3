#include "worlds/alchemy/wording.h"

#include "support/strings.h"

#include <algorithm>

namespace statelens::alchemy {
namespace {

constexpr std::array<std::string_view, beakerCount> beakerNames{
    "the first beaker", "the second beaker",         "the third beaker", "the fourth beaker",
    "the fifth beaker", "the second to last beaker", "the last beaker"};

std::optional<Beaker> parseContents(std::string_view text) {
    if (text == " is empty") {
        return Beaker();
    }
    constexpr std::string_view has = " has ";
    if (!text.starts_with(has)) {
        return std::nullopt;
    }
    Beaker units;
    for (const std::string_view part : split(text.substr(has.size()), " and ")) {
        const auto colour = part.size() > 2 && part[1] == ' ' ? colourNamed(part.substr(2)) : std::nullopt;
        if (!colour || part[0] < '1' || units.size() + (part[0] - '0') > beakerCapacity ||
            std::ranges::count(units, *colour) > 0) {
            return std::nullopt;
        }
        units.insert(units.end(), part[0] - '0', *colour);
    }
    std::ranges::sort(units);
    return units;
}

} // namespace

std::string beakerName(std::size_t position) {
    return std::string(beakerNames.at(position));
}

std::string unitCount(std::size_t count) {
    return std::to_string(count) + (count == 1 ? " unit" : " units");
}

std::string colourList(const Beaker& units) {
    std::string list;
    for (const Colour colour : coloursIn(units)) {
        list.append(list.empty() ? "" : " and ").append(nameOf(colour));
    }
    return list;
}

std::string phraseOf(std::size_t position, const Beaker& units) {
    std::string phrase = beakerName(position);
    std::string_view link = " has ";
    for (const Colour colour : allColours) {
        if (const auto count = std::ranges::count(units, colour)) {
            phrase.append(link).append(std::to_string(count)).append(" ").append(nameOf(colour));
            link = " and ";
        }
    }
    return units.empty() ? phrase + " is empty" : phrase;
}

std::optional<PlacedBeaker> parsePhrase(std::string_view phrase) {
    phrase = trim(phrase);
    for (std::size_t position = 0; position < beakerCount; ++position) {
        if (phrase.starts_with(beakerNames[position])) {
            if (auto units = parseContents(phrase.substr(beakerNames[position].size()))) {
                return PlacedBeaker{position, std::move(*units)};
            }
        }
    }
    return std::nullopt;
}

std::string describe(const Bench& bench) {
    std::string text;
    for (std::size_t position = 0; position < beakerCount; ++position) {
        text.append(position > 0 ? ", " : "").append(phraseOf(position, bench[position]));
    }
    return text;
}

std::optional<Bench> parseBench(std::string_view text) {
    const std::string lower = asciiLower(text.substr(0, text.find_last_not_of(". ") + 1));
    State state;
    for (const std::string_view phrase : split(lower, ",")) {
        if (const auto beaker = parsePhrase(phrase)) {
            state.push_back(factOf(beaker->position, beaker->units));
        }
    }
    return benchOf(state);
}

} // namespace statelens::alchemy
