#pragma once

#include "models/model_description.h"
#include "models/network/stack.h"
#include "support/json.h"
#include "support/tokens.h"

namespace statelens {

enum class WeightKind { Matrix, Bias, Gain, TokenTable, OutputTable, PositionTable, OutputBias };

struct WeightSpec {
    std::string name; ///< as Transformers saves it
    std::vector<std::int64_t> shape;
    WeightKind kind;
    bool isStoredTransposed = false; ///< as [in, out], where `shape` is [out, in]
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
    /// Absent in a decoder-only model, whose decoder goes on from its context's last token.
    std::optional<TokenId> decoderStart;
    TokenIds endTokens;
    std::int64_t maxLength = 0;
    DropoutRates dropout;
    bool tiesOutput = true;
    /// Transformers calls every T5 tied, so PEFT gives an added token one row for both tables, even where they differ.
    bool tiesAddedRows = false;
    std::function<Stack(Side, const WeightSource&)> buildStack;

    bool isDecoderOnly() const { return !decoderStart; }
};

/// By the registry in models/families. Throws an Error for a family or an option that is not supported, and for a
/// field that makes no sense.
Architecture architectureOf(const Json& config);
ModelDescription describeModel(const Json& config);

} // namespace statelens
