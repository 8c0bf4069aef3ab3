#pragma once

#include "worlds/textworld/facts.h"

namespace statelens::textworld {

/// Adds the layers `belief` and `current` to each response that has `full` and lacks them. A command has yet to take
/// effect, so it gets the layers of the step before it.
void deriveLayers(Transcript& transcript);

} // namespace statelens::textworld
