#pragma once

#include "models/ops/pass.h"

namespace statelens {

/// Queries that see the same keys. For positions, the last query is level with the last key.
struct Segment {
    std::int64_t queryBegin = 0;
    std::int64_t queryCount = 0;
    std::int64_t keyBegin = 0;
    std::int64_t keyCount = 0;
};

/// Who attends to whom, shared by all layers. Segments cover the queries in order. When learning, no two share a key.
struct AttentionPlan {
    std::vector<Segment> segments;
    bool causal = false;
    /// If not empty, segments count their keys in this list of rows: a node of a tree sees its ancestors. No learning.
    std::vector<std::int64_t> keyRows;
    /// [heads, 2 * longestKeys() - 1], by key position minus query position; or undefined.
    at::Tensor positionBias;

    /// The padded form that LibTorch's fused attention needs, built on first use.
    struct Padded {
        at::Tensor queryRows;
        at::Tensor keyRows;
        at::Tensor realQueries;
        at::Tensor mask;
    };
    mutable std::optional<Padded> padded;
    /// For a GPU's kernels that need no padding: where the segments' queries and keys begin, and how many keys each
    /// has.
    mutable at::Tensor bounds;

    std::int64_t longestKeys() const;
};

struct AttentionInputs {
    at::Tensor queries; ///< each [tokens, heads * size]
    at::Tensor keys;
    at::Tensor values;
    std::int64_t heads = 0;
    double scale = 1;
};

at::Tensor attend(const AttentionInputs& inputs, const AttentionPlan& plan, Pass& pass);

} // namespace statelens
