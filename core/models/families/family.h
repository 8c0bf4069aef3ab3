#pragma once

#include "models/network/architecture.h"

// A family is one function from a config.json to an Architecture. registry.cpp lists them, and the rest of this file
// is what they share.
namespace statelens::families {

Architecture bart(const Json& config);
Architecture t5(const Json& config);
Architecture gpt2(const Json& config);
Architecture gptNeoX(const Json& config);
Architecture llama(const Json& config);
Architecture qwen2(const Json& config);
Architecture qwen3(const Json& config);
Architecture gemma3(const Json& config);
Architecture olmo2(const Json& config);

// These read one field, where null counts as absent, and throw an Error that names it.
Json fieldOr(const Json& config, const std::string& key, const Json& fallback);
std::int64_t wholeNumber(const Json& config, const std::string& key, std::int64_t least, std::int64_t most,
                         const Json& fallback = {});
std::int64_t sizeOf(const Json& config, const std::string& key, const Json& fallback = {});
std::int64_t depthOf(const Json& config, const std::string& key, const Json& fallback = {});
std::int64_t lengthOf(const Json& config, const std::string& key, std::int64_t fallback);
TokenId tokenOf(const Json& config, const std::string& key, TokenId fallback);
double rateOf(const Json& config, const std::string& key, double fallback);
/// Refuses an option whose value is another than the one that is implemented.
void requireOption(const Json& config, const std::string& key, const Json& implemented);

/// A decoder-only model has none, one or several.
TokenIds endTokensOf(const Json& config);
Activation activationNamed(const std::string& name);
std::int64_t sizeOfEachHead(std::int64_t width, std::int64_t heads);

/// One layer that gives the outputs of all the named ones side by side. Each has a name and its number of outputs.
Linear joinedLinear(const WeightSource& source, const std::vector<std::pair<std::string, std::int64_t>>& parts,
                    std::int64_t in, bool hasBias);
Norm layerNorm(const WeightSource& source, const std::string& name, std::int64_t width, double epsilon);
/// Sets the vocabulary's size and the token table.
void addTokenTable(Stack& stack, const WeightSource& source, const std::string& name, std::int64_t vocabulary,
                   std::int64_t width);
/// The output layer: a table of this name, or the token table where the two are tied.
void addOutputTable(Stack& stack, const WeightSource& source, const std::string& name, std::int64_t width);

/// The rotary settings of a config.json, whether it has "rope_parameters" or the older "rope_theta" and "rope_scaling".
Json rotarySettingsOf(const Json& config, double usualBase);
/// For the first `size` numbers of a head.
std::vector<float> frequenciesOf(const Json& settings, std::int64_t size);

} // namespace statelens::families
