#pragma once

#include "answers/matching.h"
#include "support/json.h"

// The JSON in which `predict` prints a state, which `import` reads and an imported run keeps.

namespace statelens {

/// Sets the line's "state", by entity, and its "written", where the model's own words tell more.
void putState(Json& line, const StateAnswer& answer);
/// Nothing if the line's "state" is null or absent. That may also be a list of facts, or a text, which is read by
/// `matching`. Facts are as the line has them. Throws an Error or a JSON exception for a line of another shape.
std::optional<StateAnswer> stateIn(const Json& line, const World& world, Matching matching);

} // namespace statelens
