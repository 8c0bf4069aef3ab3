#pragma once

#include "corpus/transcript.h"
#include "support/random.h"

namespace statelens::textworld {

/// The same play, after the game's rooms, doors, keys and so on have traded names among their own type.
Transcript renamed(Transcript transcript, Random& random);

} // namespace statelens::textworld
