#pragma once

#include "text/tokenizer_definition.h"

namespace statelens {

/// Writes tokenizer.json, tokenizer_config.json and any chat templates. `added` holds every added token by its id.
void saveTokenizerFiles(const TokenizerDefinition& definition, const std::map<TokenId, AddedToken>& added,
                        const std::filesystem::path& folder);

} // namespace statelens
