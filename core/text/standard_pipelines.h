#pragma once

#include "text/tokenizer_definition.h"

namespace statelens {

// What tokenizer.json would say for the tokenizers that come without one: the older files, and those that we learn.

/// BART's and GPT-2's, without a post-processor.
TokenizerPipeline byteLevelPipeline(bool addPrefixSpace);
/// T5's, without a post-processor. The rules may be empty.
TokenizerPipeline t5Pipeline(const std::string& rulesInBase64);

/// The normalisation rules in T5's tokenizer.json. Its converters have written the handling of spaces in several ways,
/// all of which Transformers replaces by t5Pipeline(). Any part that they did not write is refused.
std::string t5RulesOf(const TokenizerPipeline& pipeline);

// These are post-processors. The tokens must be in the model's vocabulary.

nlohmann::json tokensAroundText(const SubwordModel& model, const SpecialNames& names, bool addPrefixSpace);
nlohmann::json tokenBeforeText(const SubwordModel& model, const std::string& name);
nlohmann::json tokenAfterText(const SubwordModel& model, const std::string& name);

} // namespace statelens
