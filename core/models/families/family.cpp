#include "models/families/family.h"

namespace statelens::families {

Json fieldOr(const Json& config, const std::string& key, const Json& fallback) {
    return config.contains(key) && !config[key].is_null() ? config[key] : fallback;
}

std::int64_t wholeNumber(const Json& config, const std::string& key, std::int64_t least, std::int64_t most,
                         const Json& fallback) {
    const Json value = fieldOr(config, key, fallback);
    if (!value.is_number_integer() || value < least || value > most) {
        throw Error(concat("\"", key, "\" must be a whole number from ", least, " to ", most));
    }
    return value;
}

std::int64_t sizeOf(const Json& config, const std::string& key, const Json& fallback) {
    return wholeNumber(config, key, 1, 10'000'000, fallback);
}

TokenId tokenOf(const Json& config, const std::string& key, TokenId fallback) {
    return static_cast<TokenId>(wholeNumber(config, key, 0, sizeOf(config, "vocab_size") - 1, fallback));
}

double rateOf(const Json& config, const std::string& key, double fallback) {
    const double rate = fieldOr(config, key, fallback);
    if (rate < 0 || rate >= 1) {
        throw Error(concat("\"", key, "\" must be at least 0 and below 1"));
    }
    return rate;
}

Activation activationNamed(const std::string& name) {
    static const std::map<std::string, Activation> known{
        {"gelu", Activation::Gelu}, {"gelu_new", Activation::TanhGelu}, {"gelu_pytorch_tanh", Activation::TanhGelu},
        {"relu", Activation::Relu}, {"silu", Activation::Silu},         {"swish", Activation::Silu}};
    if (!known.contains(name)) {
        throw Error(concat("the activation \"", name, "\" is not supported"));
    }
    return known.at(name);
}

std::int64_t depthOf(const Json& config, const std::string& key, const Json& fallback) {
    return wholeNumber(config, key, 1, 1000, fallback);
}

std::int64_t lengthOf(const Json& config, const std::string& key, std::int64_t fallback) {
    return wholeNumber(config, key, 8, 10'000'000, fallback);
}

void requireOption(const Json& config, const std::string& key, const Json& implemented) {
    if (const Json value = fieldOr(config, key, implemented); value != implemented) {
        throw Error(concat("the option \"", key, "\" is ", value.dump().substr(0, 100), ", which is not supported"));
    }
}

TokenIds endTokensOf(const Json& config) {
    const Json listed = fieldOr(config, "eos_token_id", Json::array());
    return listed.is_array() ? listed.get<TokenIds>() : TokenIds{listed.get<TokenId>()};
}

std::int64_t sizeOfEachHead(std::int64_t width, std::int64_t heads) {
    if (width % heads != 0) {
        throw Error(concat("a width of ", width, " cannot be divided among ", heads, " heads"));
    }
    return width / heads;
}

Linear joinedLinear(const WeightSource& source, const std::vector<std::pair<std::string, std::int64_t>>& parts,
                    std::int64_t in, bool hasBias) {
    std::vector<WeightSpec> weights;
    std::vector<WeightSpec> biases;
    for (const auto& [name, out] : parts) {
        weights.push_back({name + ".weight", {out, in}, WeightKind::Matrix});
        biases.push_back({name + ".bias", {out}, WeightKind::Bias});
    }
    return {source.joined(weights), hasBias ? source.joined(biases) : nullptr};
}

Norm layerNorm(const WeightSource& source, const std::string& name, std::int64_t width, double epsilon) {
    return {source({name + ".weight", {width}, WeightKind::Gain}), source({name + ".bias", {width}, WeightKind::Bias}),
            epsilon};
}

void addTokenTable(Stack& stack, const WeightSource& source, const std::string& name, std::int64_t vocabulary,
                   std::int64_t width) {
    stack.vocabularySize = vocabulary;
    stack.tokenTable = source({name + ".weight", {vocabulary, width}, WeightKind::TokenTable});
}

void addOutputTable(Stack& stack, const WeightSource& source, const std::string& name, std::int64_t width) {
    const WeightPointer own = source({name + ".weight", {stack.vocabularySize, width}, WeightKind::OutputTable});
    stack.vocabulary.weight = own ? own : stack.tokenTable;
}

} // namespace statelens::families
