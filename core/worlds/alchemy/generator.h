#pragma once

#include "support/random.h"
#include "worlds/alchemy/simulator.h"

namespace statelens::alchemy {

/// As in SCONE's openings: from 0 to 4 units of one of the colours, all equally likely.
Beaker randomBeaker(const std::vector<Colour>& colours, Random& random);

/// An opening and five instructions, each with its gold state.
Transcript generateTranscript(Random& random);

/// The action in its plainest words, which name beakers by position alone.
std::string plainSentence(const Action& action);

} // namespace statelens::alchemy
