#pragma once

#include "worlds/alchemy/language/grammar.h"
#include "worlds/alchemy/language/instruction.h"
#include "worlds/alchemy/language/lexicon.h"

namespace statelens::alchemy {

/// What a parse of the words by instructionRules() says. Nothing if it gives one beaker two ranks.
std::vector<Clause> clausesOf(const std::vector<Grammar::Mark>& marks, const std::vector<Word>& words);

} // namespace statelens::alchemy
