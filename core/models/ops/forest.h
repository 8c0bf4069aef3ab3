#pragma once

#include "models/ops/attention.h"

namespace statelens {

/// Tokens that each see themselves and their ancestors. A node's number is its row among the keys, and it comes after
/// its parent.
struct Forest {
    using Node = std::int64_t;
    static constexpr Node noParent = -1;

    std::vector<Node> parents;
    std::vector<std::int64_t> positions;

    Node size() const { return std::ssize(parents); }
    std::int64_t positionAfter(Node parent) const { return parent == noParent ? 0 : positions[parent] + 1; }
    Node add(Node parent);
    /// From the root to the node.
    std::vector<Node> pathTo(Node node) const;
};

struct ForestView {
    /// Neighbouring nodes have most of their ancestors in common, so up to this many attend as one segment.
    std::int64_t mostQueries = cpu::queryBlock;
    /// If it is not 0, a node sees only this many positions, its own included.
    std::int64_t window = 0;
};

/// For the nodes from `first` to before `end` as queries.
AttentionPlan planForest(const Forest& forest, Forest::Node first, Forest::Node end, const ForestView& view);

} // namespace statelens
