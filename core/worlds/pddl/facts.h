#pragma once

#include "worlds/pddl/wording.h"

namespace statelens::pddl {

/// The entity of a fact whose predicate has no argument.
inline const std::string wholeWorld = "world";
inline const std::string typeAttribute = "type";

/// A fact as a predicate with its objects' names, which point into the fact.
struct NamedAtom {
    std::size_t predicate = 0;
    std::vector<std::string_view> names;
    bool holds = true; ///< false for a fact such as [a, clear, false]
};

/// (on a b) is [a, on, b], (clear a) is [a, clear, true], and further arguments join the value with ", ".
Fact factOf(const Predicate& predicate, std::span<const std::string_view> names);
/// Nothing if the domain cannot have the fact.
std::optional<NamedAtom> namedAtomOf(const Fact& fact, const Domain& domain);
/// The type that a fact such as [a, type, block] gives; nothing for any other fact.
std::optional<std::size_t> typeIn(const Fact& fact, const Domain& domain);
/// Throws an Error that says what is wrong with the first fact that is neither an atom nor a type.
void checkFacts(const State& facts, const Domain& domain);

} // namespace statelens::pddl
