#pragma once

#include "worlds/pddl/declarations.h"

namespace statelens::pddl {

/// Reads an (:action …). The predicates that it changes are marked as not static.
Action readAction(const Expression& definition, const ObjectList& constants, Domain& domain);

} // namespace statelens::pddl
