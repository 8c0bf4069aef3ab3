#pragma once

#include "worlds/world.h"

namespace statelens {

/// Ends the reading of a corpus. Each transcript gets its world, which is `chosen` if there is one. Where that world's
/// rules fill in states, the gold ones are checked and the others replayed, and the corpus's warnings count what
/// could not be. `source` is for messages.
void settleWorlds(Corpus& corpus, const World* chosen, const std::filesystem::path& source, const Task& task);

} // namespace statelens
