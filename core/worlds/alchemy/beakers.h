#pragma once

#include "corpus/transcript.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace statelens::alchemy {

inline constexpr std::string_view domainName = "alchemy";
inline constexpr std::size_t beakerCount = 7;
inline constexpr std::size_t beakerCapacity = 4;

/// In alphabetical order.
enum class Colour : std::uint8_t { Brown, Green, Orange, Purple, Red, Yellow };

inline constexpr std::array allColours{Colour::Brown,  Colour::Green, Colour::Orange,
                                       Colour::Purple, Colour::Red,   Colour::Yellow};
/// The colours that an opening can hold. Brown comes only from mixing.
inline constexpr std::array pureColours{Colour::Green, Colour::Orange, Colour::Purple, Colour::Red, Colour::Yellow};

std::string_view nameOf(Colour colour);
std::optional<Colour> colourNamed(std::string_view name);

/// Units from the bottom up.
using Beaker = std::vector<Colour>;
/// The beakers from left to right.
using Bench = std::array<Beaker, beakerCount>;

struct PlacedBeaker {
    std::size_t position = 0; ///< from 0
    Beaker units;

    auto operator<=>(const PlacedBeaker&) const = default;
};

/// Reads ["beaker 7", "contents", "yellow green"]; nothing for any other kind of fact. Gold facts list units from the
/// bottom. Canonical facts, and so predictions, list them in alphabetical order.
std::optional<PlacedBeaker> beakerOf(const Fact& fact);
/// Nothing unless the state gives every beaker.
std::optional<Bench> benchOf(const State& state);
Fact factOf(std::size_t position, const Beaker& units);
State stateOf(const Bench& bench);

/// The distinct colours, in alphabetical order.
std::vector<Colour> coloursIn(const Beaker& units);

} // namespace statelens::alchemy
