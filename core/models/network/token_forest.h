#pragma once

#include "models/ops/forest.h"
#include "support/tokens.h"

namespace statelens {

/// Sequences as a forest, in which those that begin alike share their first nodes. So a transcript's text is one
/// trunk, however many of its contexts there are.
class TokenForest {
public:
    /// Returns the node of the last token, or `parent` if there are none.
    Forest::Node add(Forest::Node parent, std::span<const TokenId> sequence);
    /// The nodes of as long a beginning of the sequence as the forest holds.
    std::vector<Forest::Node> follow(std::span<const TokenId> sequence) const;
    /// Later sequences may hang from the nodes so far, but share none of them.
    void stopSharing() { children_.clear(); }

    const Forest& shape() const { return shape_; }
    /// Those of the nodes from `first` to before `end`.
    std::vector<std::int64_t> tokens(Forest::Node first, Forest::Node end) const {
        return {tokens_.begin() + first, tokens_.begin() + end};
    }

private:
    Forest shape_;
    TokenIds tokens_;
    std::map<std::pair<Forest::Node, TokenId>, Forest::Node> children_;
};

inline std::span<const TokenId> withoutLast(const TokenIds& tokens) {
    return std::span(tokens).first(tokens.size() - 1);
}

} // namespace statelens
