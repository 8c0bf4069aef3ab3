#pragma once

#include "corpus/transcript.h"

#include <set>
#include <span>
#include <string_view>

namespace statelens::boxes {

inline const std::string domainName = "boxes";
inline constexpr std::size_t usualBoxes = 7;
inline constexpr std::size_t usualCapacity = 3;

/// In lower case, and without articles.
using Things = std::set<std::string>;
/// Each box's things, by its number.
using Shelf = std::map<std::size_t, Things>;

/// The things that generated transcripts are about.
std::span<const std::string_view> nouns();

/// "Box 3".
std::string boxName(std::size_t number);
/// The inverse, in any case.
std::optional<std::size_t> boxNamed(std::string_view name);
/// "the oar and the pen".
std::string listOf(const Things& things);
/// The inverse, also with commas and without articles. "nothing" and "empty" have none. Nothing if it is no such list.
std::optional<Things> thingsIn(std::string_view list);

/// ["Box 3", "contents", "oar, pen"], or "empty".
Fact factOf(std::size_t box, const Things& things);
/// Facts about one box are joined, and those about no box are left out.
Shelf shelfOf(const State& state);
State stateOf(const Shelf& shelf);

/// "Box 3 contains the oar and the pen", or "Box 3 is empty".
std::string phraseOf(std::size_t box, const Things& things);
std::optional<Fact> factInPhrase(std::string_view phrase);
/// An opening's phrases, each of which begins with a box. They point into the text.
std::vector<std::string_view> phrasesOfOpening(std::string_view text);

} // namespace statelens::boxes
