#pragma once

#include "models/network/reading.h"

namespace statelens {

/// Runs a decoder over a growing forest of tokens, in which a token sees its ancestors. Each is computed once, so
/// candidates share their prefixes and generation has its cache. Nothing here waits for a GPU.
class TreeDecoder {
public:
    /// Nodes are numbered in the order that they are added.
    using Node = std::int64_t;

    /// The cache never grows past `nodes`, which the caller must not exceed. With `inChains`, all trees are started
    /// before the first compute(), none branches, and each has an equal part of the nodes. A chain's keys then lie
    /// together in the cache, and attention reads them where they are. That needs contexts from an encoder.
    TreeDecoder(const Network& network, const Contexts& contexts, const DecodingOptions& options, std::int64_t nodes,
                bool inChains);

    /// How many nodes fit into the network's working memory.
    static std::int64_t mostNodes(const Network& network, const DecodingOptions& options);

    const Pass& pass() const { return pass_; }

    /// A new tree that goes on from the context, and holds the prefix. Returns its last node.
    Node start(std::size_t context, const TokenIds& prefix);
    Node add(Node parent, TokenId token);
    /// Computes the nodes added since the last call, and gives the hidden states of the wanted ones among them.
    /// If `tokens` is defined, it replaces the tokens that those nodes were added with.
    at::Tensor compute(const std::vector<Node>& wanted, at::Tensor tokens = {});
    /// As compute(), but gives the wanted nodes' residual stream before the first layer and after each.
    std::vector<at::Tensor> computeByLayer(const std::vector<Node>& wanted);

    /// Calls `visit` with the logits of successive chunks of the rows, and the first row of each.
    void forEachChunkOfLogits(const at::Tensor& hidden,
                              const std::function<void(const at::Tensor& logits, std::int64_t firstRow)>& visit) const;

private:
    struct Link {
        std::size_t context;
        std::int64_t tree;
        TokenId token;
    };

    std::int64_t positionOf(Node node) const { return forest_.positions[firstRow_ + node]; }
    at::Tensor computeUpTo(Node end, const at::Tensor& tokens);
    void growCache();

    const at::NoGradGuard noGradients_;
    const Network& network_;
    const Stack& stack_;
    const Contexts::Data& contexts_;
    const DecodingOptions& options_;
    Pass pass_;
    std::int64_t nodes_;
    bool inChains_;
    /// A decoder-only model's contexts come first in it and in the cache. Node 0 is the row after them.
    Forest forest_;
    std::int64_t firstRow_;
    std::vector<Link> links_;
    std::int64_t trees_ = 0;
    Node computed_ = 0;
    Tap tap_;
    /// By layer, [slots, rows, key and value]. A forest has one slot with a row for each node; chains have a slot each.
    std::vector<at::Tensor> cache_;
};

} // namespace statelens
