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

/// The keys of segments whose queries are nodes of a forest. A segment has every key that any of its queries sees.
struct ForestKeys {
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> positions;
    std::vector<std::uint64_t> hiddenFrom; ///< a bit for each query of the segment that does not see the key
    std::vector<std::int64_t> queryPositions;
};

/// Who attends to whom, shared by all layers. Segments cover the queries in order. When learning, no two share a key,
/// except in a forest.
struct AttentionPlan {
    std::vector<Segment> segments;
    bool causal = false;
    /// If it is set, segments count their keys in its lists.
    std::shared_ptr<const ForestKeys> forest;
    /// If not 0, the keys lie in slots of this many rows, and each segment's keys begin a slot. No learning.
    std::int64_t slotRows = 0;
    /// [heads, 2 * longestKeys() - 1], by key position minus query position; or undefined.
    at::Tensor positionBias;

    /// The padded form that LibTorch's fused attention needs, built on first use.
    struct Padded {
        at::Tensor queryRows;
        at::Tensor keyRows; ///< undefined where the keys are read in their slots
        at::Tensor realQueries;
        at::Tensor mask; ///< [blocks, 1 or heads, queries, keys]
    };
    mutable std::optional<Padded> padded;
    /// For a GPU's kernels that need no padding: where the segments' queries and keys begin, and how many keys each
    /// has.
    mutable at::Tensor bounds;

    std::int64_t longestKeys() const;
    std::int64_t longestQueries() const;
    /// Whether the segments' keys follow one another, and are all of these rows.
    bool coversKeys(std::int64_t rows) const;
};

/// Queries are heads * size wide, and keys and values keyHeads * size. Those that one product gave stay side by side in
/// its result.
struct AttentionInputs {
    /// A row for each token that attends: its query, then its own key and value unless `keysAndValues` is given.
    at::Tensor projected;
    /// A row for each token that is attended to, if those are others: its key, then its value.
    at::Tensor keysAndValues;
    std::int64_t heads = 0;
    double scale = 1;
    std::int64_t keyHeads = heads; ///< fewer where neighbouring heads share their keys, which only a forest allows

    bool attendsToItself() const { return !keysAndValues.defined(); }
    std::int64_t headSize() const {
        return attendsToItself() ? projected.size(1) / (heads + 2 * keyHeads) : keysAndValues.size(1) / (2 * keyHeads);
    }
    std::int64_t width() const { return heads * headSize(); }
    std::int64_t keyWidth() const { return keyHeads * headSize(); }
};

/// [tokens, heads * size]
at::Tensor attend(const AttentionInputs& inputs, const AttentionPlan& plan, Pass& pass);

} // namespace statelens
