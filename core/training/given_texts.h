#pragma once

#include "training/language_model.h"

// Tokens of texts that a user gives a model directly, as Transformers makes them. Such figures promise Transformers'
// numbers, so a text that would have to be cut is an Error.

namespace statelens {

/// With the tokenizer's special tokens.
TokenIds contextTokens(const LanguageModel& language, const std::string& text);
/// For a decoder-only model, without special tokens.
TokenIds candidateTokens(const LanguageModel& language, const TokenIds& context, const std::string& text);

} // namespace statelens
