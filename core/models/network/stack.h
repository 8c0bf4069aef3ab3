#pragma once

#include "models/network/token_rows.h"
#include "models/ops/elementwise.h"
#include "models/ops/forest.h"
#include "models/site.h"

namespace statelens {

// A family leaves out the norms that it does not have.

struct AttentionBlock {
    /// Queries, keys and values in one product. In cross-attention it gives the queries alone.
    Linear projection;
    Linear sourceProjection; ///< in cross-attention, the keys and values
    Linear output;
    Norm norm; ///< of the block's input, or of its sum with the residual where the stack norms sums
    Norm outputNorm;
    Norm queryNorm;
    Norm keyNorm;
};

struct FeedForwardBlock {
    Linear input;
    Linear gate; ///< without a weight unless the activation is gated
    Linear output;
    Norm norm;
    Norm outputNorm;
};

struct Layer {
    AttentionBlock self;
    AttentionBlock cross; ///< only in a decoder that reads an encoder
    FeedForwardBlock feedForward;
    bool isLocal = false; ///< it sees only the stack's window
};

/// T5's learned bias by bucketed distance, which all layers share.
struct RelativeBias {
    WeightPointer table; ///< [buckets, heads]
    std::int64_t maxDistance = 0;
    bool twoWay = false;

    at::Tensor byOffset(std::int64_t longest, const Pass& pass) const;
};

/// Is given each activation of a pass, as [tokens, width], and returns the one that the pass goes on with.
using Tap = std::function<at::Tensor(Site site, std::size_t layer, const at::Tensor& activation)>;

struct StackInput {
    at::Tensor tokens;
    std::vector<std::int64_t> positions;
    AttentionPlan selfPlan;
    AttentionPlan localPlan; ///< the same for layers with a window
    /// For a decoder: each layer's keys and values of the source, and which tokens look at which part of it.
    std::span<const at::Tensor> source;
    AttentionPlan crossPlan;
    /// Takes a layer's new keys and values, and gives all that the plan refers to; or nothing if those are all.
    std::function<at::Tensor(std::size_t layer, const at::Tensor& added)> remember;
    /// If only `remember` needs this pass, it ends with the last layer's keys and has no result.
    bool hasResult = true;

    Tap tap; ///< may be empty
    /// If it is defined, it is the input of `firstLayer`, and the tokens and the layers below are not computed.
    at::Tensor resumed;
    std::size_t firstLayer = 0;
    std::optional<std::size_t> endLayer; ///< the pass ends before it

    /// Appends a sequence that attends to itself.
    void addSequence(std::int64_t length);
};

/// An encoder, a decoder, or the whole of a decoder-only model. Each file in models/families fills one in.
struct Stack {
    WeightPointer tokenTable;
    TokenRows inputRows;
    double tokenScale = 1;
    WeightPointer positionTable;
    std::int64_t firstPositionRow = 0;
    std::optional<RelativeBias> relativeBias;
    std::vector<float> frequencies; ///< of rotary positions, in radians for each token
    std::vector<float> localFrequencies;
    std::int64_t window = 0;
    Norm embeddingNorm;

    std::int64_t heads = 0;
    std::int64_t keyHeads = 0;
    std::int64_t headSize = 0;
    double attentionScale = 1;
    bool interleavesHeads = false; ///< the projection gives each head's query, key and value together
    Activation activation = Activation::Gelu;
    bool normsSums = false;
    bool isParallel = false; ///< attention and the feed-forward block read the same input
    std::vector<Layer> layers;

    Norm finalNorm;
    bool dropsResult = false;
    Linear vocabulary; ///< a decoder's output layer, with rows of padding
    TokenRows outputRows;
    std::int64_t vocabularySize = 0; ///< without the padding
    double outputScale = 1;

    /// The positions and plans of a forest's nodes from `first` to before `end`.
    StackInput inputFor(const Forest& forest, Forest::Node first, Forest::Node end,
                        std::int64_t mostQueries = cpu::queryBlock) const;
    /// [tokens, width] in the product type; a decoder's is ready for `vocabulary`.
    at::Tensor run(StackInput input, Pass& pass) const;
    /// What run() makes of the last layer's output at inference. Any layer's can be read that way.
    at::Tensor finish(const at::Tensor& hidden, const Pass& pass) const;
    /// What each decoder layer needs of the encoder's result.
    std::vector<at::Tensor> project(const at::Tensor& encoded, const Pass& pass) const;
    /// The output layer, outside autograd. The columns of its padding have probability zero.
    at::Tensor logits(const at::Tensor& hidden, const Pass& pass) const;
    /// The same for a few tokens alone, in fp32, as [rows, tokens].
    at::Tensor logitsOf(const at::Tensor& hidden, const at::Tensor& tokens) const;
    /// The backward pass of logits(), which gives the gradient of `hidden`.
    at::Tensor logitsBackward(const at::Tensor& hidden, const at::Tensor& gradient, const Pass& pass) const;

    /// Of one token's key and value in one layer.
    std::int64_t cachedWidth() const { return 2 * keyHeads * headSize; }
    /// The size of one token's keys and values in all layers.
    std::int64_t cachedBytesPerToken(const Pass& pass) const;
    /// Those of the layers, without the output layer.
    std::vector<Linear*> linearLayers();
};

} // namespace statelens
