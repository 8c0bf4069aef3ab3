#pragma once

#include "models/inside/patcher.h"
#include "models/network/stack.h"
#include "models/network/token_forest.h"

namespace statelens {

/// What a decoder is given to tell a pair's answer from its foil: a first token, the question, and a branch for each.
class Contrast {
public:
    explicit Contrast(const TokenPair& pair);

    const Forest& shape() const { return nodes_.shape(); }
    std::vector<std::int64_t> tokensAfter(TokenId first) const;
    /// log p(answer) − log p(foil) for each copy of the nodes in `hidden`.
    at::Tensor differences(const Stack& decoder, const at::Tensor& hidden, const Pass& pass) const;

private:
    /// A token's log-probability after a node, which counts for the answer or against it.
    struct Term {
        Forest::Node node = 0;
        TokenId token = 0;
        double sign = 1;
    };

    void addBranch(Forest::Node from, std::span<const TokenId> tokens, double sign);

    TokenForest nodes_;
    /// Where the two part, their terms share a normaliser that cancels. So two logits do there, of the whole
    /// vocabulary.
    Forest::Node fork_ = 0;
    std::vector<std::int64_t> forkTokens_; ///< empty if one only goes on from the other
    std::vector<Term> terms_;
};

} // namespace statelens
