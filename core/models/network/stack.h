#pragma once

#include "models/ops/attention.h"
#include "models/ops/elementwise.h"
#include "models/ops/linear.h"

namespace statelens {

struct AttentionBlock {
    /// Queries, keys and values in one product. In cross-attention it gives the queries alone.
    Linear projection;
    Linear sourceProjection; ///< in cross-attention, the keys and values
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
    /// For a decoder: each layer's keys and values of the source, and which tokens look at which part of it.
    std::span<const at::Tensor> source;
    AttentionPlan crossPlan;
    /// For cached decoding: stores a layer's new keys and values, and gives all that the plan refers to.
    std::function<at::Tensor(std::size_t layer, const at::Tensor& added)> remember;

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

    Linear vocabulary;               ///< a decoder's output layer, with rows of padding
    std::int64_t vocabularySize = 0; ///< without the padding
    double outputScale = 1;

    /// [tokens, width] in the product type; a decoder's is ready for `vocabulary`.
    at::Tensor run(StackInput input, Pass& pass) const;
    /// What each decoder layer needs of the encoder's result.
    std::vector<at::Tensor> project(const at::Tensor& encoded, const Pass& pass) const;
    /// The output layer, outside autograd. The columns of its padding have probability zero.
    at::Tensor logits(const at::Tensor& hidden, const Pass& pass) const;
    /// The size of one token's keys and values in all layers.
    std::int64_t cachedBytesPerToken(const Pass& pass) const;
};

} // namespace statelens
