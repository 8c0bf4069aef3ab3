#pragma once

#include "corpus/transcript.h"

#include <array>
#include <span>
#include <string_view>

namespace statelens::textworld {

inline const std::string domainName = "textworld";
inline const std::string fullLayer = "full";
inline const std::string beliefLayer = "belief";
inline const std::string currentLayer = "current";

inline const std::string player = "player";
inline const std::string inventory = "inventory";

/// Opposite directions are two apart.
inline constexpr std::array<std::string_view, 4> directions{"north", "east", "south", "west"};
/// The place among the directions of the one that the text starts with, as in "north of"; or nothing.
std::optional<std::size_t> directionOf(std::string_view text);

/// One of the engine's propositions, such as in(old key, I), as a fact. Nothing for those that states leave out.
std::optional<Fact> factOf(const std::string& predicate, std::vector<std::string> arguments);
/// What a proposition adds to a transcript's background: the rooms that a door joins.
void addDoorway(State& background, const std::string& predicate, const std::vector<std::string>& arguments);
/// The background fact for one of the engine's type letters.
Fact typeFact(const std::string& name, const std::string& letter);

/// Empty for a fact that has no wording of TextWorld's.
std::string phraseOf(const Fact& fact);
std::optional<Fact> parsePhrase(std::string_view phrase);

/// Whether the fact says how rooms lie, rather than what is in them.
bool isAboutMap(const Fact& fact);
/// "> open hatch" is a command; any other step is the game's.
bool isCommand(std::string_view text);

} // namespace statelens::textworld
