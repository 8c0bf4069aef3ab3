#pragma once

#include "models/network/network.h"

namespace statelens {

/// Runs a decoder over a growing forest of tokens, in which a token sees its ancestors. Each is computed once, so
/// candidates share their prefixes and generation has its cache. Nothing here waits for a GPU.
class TreeDecoder {
public:
    /// Nodes are numbered in the order that they are added.
    using Node = std::int64_t;

    TreeDecoder(const Network& network, const Encodings& encodings, const DecodingOptions& options);

    const Pass& pass() const { return pass_; }

    /// A new tree that holds the decoder's start token and the prefix. Returns its last node.
    Node start(std::size_t context, const TokenIds& prefix);
    Node add(Node parent, TokenId token);
    /// Computes the nodes added since the last call, and gives the hidden states of the wanted ones among them.
    /// If `tokens` is defined, it replaces the tokens that those nodes were added with.
    at::Tensor compute(const std::vector<Node>& wanted, at::Tensor tokens = {});

    /// Calls `visit` with the logits of successive chunks of the rows, and the first row of each.
    void forEachChunkOfLogits(const at::Tensor& hidden,
                              const std::function<void(const at::Tensor& logits, std::int64_t firstRow)>& visit) const;

private:
    struct Link {
        std::size_t context;
        Node parent;
        std::int64_t position;
        TokenId token;
    };

    at::Tensor computeUpTo(Node end, const at::Tensor& tokens);
    KeysAndValues remember(std::size_t layer, const KeysAndValues& added);

    const at::NoGradGuard noGradients_;
    const Network& network_;
    const Stack& stack_;
    const Encodings::Data& encodings_;
    const DecodingOptions& options_;
    Pass pass_;
    std::vector<Link> links_;
    Node computed_ = 0;
    std::vector<KeysAndValues> cache_; ///< by layer, a row for each node
};

} // namespace statelens
