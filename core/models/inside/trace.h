#pragma once

#include "models/network/stack.h"

namespace statelens {

/// What is kept of one pass through one stack, by layer, so that later passes can start in its middle.
struct Trace {
    std::vector<at::Tensor> residual;
    std::vector<at::Tensor> atSite;
    std::vector<at::Tensor> keysAndValues;
    at::Tensor result;
};

/// `earlier` has the keys and values, by layer, of the nodes that come before the input's own. It may be empty.
Trace traceOf(const Stack& stack, StackInput input, Site site, std::span<const at::Tensor> earlier, Pass& pass);

/// Copies of a traced pass's tokens that are computed again, from one layer on, with some activations replaced.
class Replay {
public:
    Replay(Site site, std::size_t layer, std::int64_t heads) : site_(site), layer_(layer), heads_(heads) {}

    /// Adds the trace's rows from `first` to before `end`. Those from `firstPatched` to before `endPatched` get the
    /// clean activation, or at Site::Head that head's part of it.
    void add(std::int64_t first, std::int64_t end, std::int64_t firstPatched, std::int64_t endPatched,
             std::int64_t head);
    bool isEmpty() const { return rows_.empty(); }
    /// Makes the input start from the corrupted pass, and take the patches from the clean one.
    void prepare(StackInput& input, const Trace& clean, const Trace& corrupted, const Pass& pass) const;

private:
    std::int64_t partsOfRow() const { return site_ == Site::Head ? heads_ : 1; }

    Site site_;
    std::size_t layer_;
    std::int64_t heads_;
    std::vector<std::int64_t> rows_;
    std::vector<std::int64_t> from_; ///< these two count parts of rows: in the clean pass, and in the replay
    std::vector<std::int64_t> to_;
};

} // namespace statelens
