#pragma once

#include "worlds/pddl/solver.h"

namespace statelens::pddl {

/// Why an action cannot be carried out.
struct Obstacle {
    std::string reason;   ///< in the world's own words
    std::string fault;    ///< one of faultKindsOf()
    std::size_t size = 0; ///< how far the action is from being possible
};

/// The binding has the parameters that a sentence names, and no way to fill in the others meets the precondition.
Obstacle obstacleTo(const Rules& rules, const Situation& situation, const Action& action, const Binding& binding);
/// Nothing if each named object has its parameter's type.
std::optional<Obstacle> wrongTypeIn(const Rules& rules, const Situation& situation, const Action& action,
                                    const Binding& binding);
Obstacle absenceOf(const std::string& name);
/// "needs clear" and "needs not locked" for the predicates of preconditions, and the few kinds that any domain has.
std::vector<std::string> faultKindsOf(const Domain& domain);

} // namespace statelens::pddl
