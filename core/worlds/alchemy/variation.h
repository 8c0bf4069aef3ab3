#pragma once

#include "support/random.h"
#include "worlds/alchemy/language/lexicon.h"

#include "corpus/transcript.h"

namespace statelens::alchemy {

/// Permutes the five pure colours in the wording and in every layer, and redraws the beakers on which the wording
/// cannot depend.
Transcript varied(const Transcript& transcript, const Lexicon& lexicon, Random& random);

} // namespace statelens::alchemy
