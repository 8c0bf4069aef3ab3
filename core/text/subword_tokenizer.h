#pragma once

#include "text/tokenizer.h"
#include "text/tokenizer_definition.h"

namespace statelens {

/// As in Transformers, an added token keeps its id in the model's vocabulary or takes the next free one, and named
/// tokens that are not among the added ones follow them.
std::unique_ptr<Tokenizer> makeSubwordTokenizer(TokenizerDefinition definition);

} // namespace statelens
