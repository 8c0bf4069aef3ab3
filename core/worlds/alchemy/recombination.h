#pragma once

#include "worlds/alchemy/language/parser.h"
#include "worlds/world.h"

namespace statelens::alchemy {

/// Strings the corpus's instructions together on new benches. Throws an Error if the judge bears out none of them.
Recombiner recombinerOf(const Corpus& corpus, std::span<const Example> contexts, const Parser& parser);

} // namespace statelens::alchemy
