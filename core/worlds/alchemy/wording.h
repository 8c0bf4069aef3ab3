#pragma once

#include "worlds/alchemy/beakers.h"

#include <string>

namespace statelens::alchemy {

/// "the first beaker" to "the fifth beaker", "the second to last beaker" and "the last beaker".
std::string beakerName(std::size_t position);
/// "1 unit" or "3 units".
std::string unitCount(std::size_t count);
/// The distinct colours: "green and red".
std::string colourList(const Beaker& units);

/// "the first beaker is empty" or "the last beaker has 1 green and 2 yellow".
std::string phraseOf(std::size_t position, const Beaker& units);
/// The inverse, with the units in alphabetical order.
std::optional<PlacedBeaker> parsePhrase(std::string_view phrase);

/// Every beaker's phrase, joined by commas: the text of an opening.
std::string describe(const Bench& bench);
/// Nothing unless the text gives every beaker.
std::optional<Bench> parseBench(std::string_view text);

} // namespace statelens::alchemy
