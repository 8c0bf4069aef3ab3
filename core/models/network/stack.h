#pragma once

#include "models/ops/attention.h"
#include "models/ops/elementwise.h"
#include "models/ops/linear.h"

namespace statelens {

struct KeysAndValues {
    at::Tensor keys;
    at::Tensor values;
};

struct AttentionBlock {
    Linear query;
    Linear key;
    Linear value;
    Linear output;
    Norm norm;
};

struct FeedForwardBlock {
    Linear input;
    Linear gate; ///< without a weight unless the activation is gated
    Linear output;
    Norm norm;
};

struct Layer {
    AttentionBlock self;
    AttentionBlock cross; ///< unused in an encoder
    FeedForwardBlock feedForward;
};

/// T5's learned bias by bucketed distance, which all layers share.
struct RelativeBias {
    WeightPointer table; ///< [buckets, heads]
    std::int64_t maxDistance = 0;
    bool twoWay = false;

    at::Tensor byOffset(std::int64_t longest, const Pass& pass) const;
};

struct StackInput {
    at::Tensor tokens;
    std::vector<std::int64_t> positions;
    AttentionPlan selfPlan;
    /// For a decoder: the source as each layer sees it, and which tokens look at which part of it.
    std::span<const KeysAndValues> source;
    AttentionPlan crossPlan;
    /// For cached decoding: stores a layer's new keys and values, and gives all that the plan refers to.
    std::function<KeysAndValues(std::size_t layer, const KeysAndValues& added)> remember;

    /// Appends a sequence that attends to itself.
    void addSequence(std::int64_t length);
};

/// An encoder or a decoder. BART has learned positions and a norm after each block; T5 has a relative bias and a norm
/// before each.
struct Stack {
    WeightPointer tokenTable;
    double tokenScale = 1;
    WeightPointer positionTable;
    std::int64_t firstPositionRow = 0;
    std::optional<RelativeBias> relativeBias;
    bool normFirst = false;
    Norm outerNorm; ///< of the result if `normFirst`, else of the embeddings

    std::int64_t heads = 0;
    double attentionScale = 1;
    Activation activation = Activation::Gelu;
    std::vector<Layer> layers;

    Linear vocabulary; ///< a decoder's output layer
    double outputScale = 1;

    /// [tokens, width] in the product type; a decoder's is ready for `vocabulary`.
    at::Tensor run(StackInput input, Pass& pass) const;
    /// What each decoder layer needs of the encoder's result.
    std::vector<KeysAndValues> project(const at::Tensor& encoded, const Pass& pass) const;
};

} // namespace statelens
