#pragma once

#include "models/network/stack.h"
#include "support/json.h"
#include "support/tokens.h"

namespace statelens {

enum class WeightKind { Matrix, Bias, Gain, TokenTable, OutputTable, PositionTable, OutputBias };

struct WeightSpec {
    std::string name; ///< as Transformers saves it
    std::vector<std::int64_t> shape;
    WeightKind kind;
};

/// Supplies weights by reading, drawing or copying them. For an OutputTable it gives null if that is the token table.
struct WeightSource {
    /// Several tensors as one weight, one below another, so that one product serves them all.
    std::function<WeightPointer(const std::vector<WeightSpec>&)> joined;

    WeightPointer operator()(const WeightSpec& spec) const { return joined({spec}); }
};

enum class Side { Encoder, Decoder };

/// What a config.json means.
struct Architecture {
    std::string transformersClass;
    TokenId decoderStart = 0;
    TokenId end = 0;
    std::int64_t maxLength = 0;
    DropoutRates dropout;
    std::function<Stack(Side, const WeightSource&)> buildStack;
};

/// Throws an Error for a model that is not supported or a field that makes no sense.
Architecture architectureOf(const Json& config);

} // namespace statelens
