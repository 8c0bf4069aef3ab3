#pragma once

#include "models/model_files.h"
#include "models/network/weight_map.h"

namespace statelens {

/// LoRA over a frozen model: all that is trained and saved of it.
struct Adapter {
    std::int64_t rank = 0;
    double alpha = 0; ///< the scale is alpha / rank
    AdapterBase base;
    /// The tokens that have rows of their own. An output layer that is tied to the embeddings shares theirs.
    TokenIds inputTokens;
    TokenIds outputTokens;
    WeightMap weights; ///< by PEFT's names, without "base_model.model."

    /// The least that holds the tokens.
    std::int64_t vocabularySize() const;
};

inline const std::string downSuffix = ".lora_A.weight";
inline const std::string upSuffix = ".lora_B.weight";
/// Despite its name, this tensor holds whole rows.
inline const std::string tokenRowsSuffix = ".token_adapter.trainable_tokens_delta";
inline const std::string outputModule = "lm_head";

/// Gives each linear layer of the stack the pair of matrices that `source` has for it, if any, and returns those.
/// `frozen` names the stack's weights, and `scaleFor` takes a layer's number of inputs.
WeightMap attachLowRanks(Stack& stack, const WeightMap& frozen, std::int64_t rank,
                         const std::function<double(std::int64_t)>& scaleFor, const TensorSource& source);

/// Pairs for every layer that add nothing yet, of the size that PEFT draws them.
TensorSource newLowRankSource(Random random);

} // namespace statelens
