#include "models/ops/in_place_attention.h"

#include <ATen/Parallel.h>

namespace statelens {

bool attendsInPlace(const AttentionInputs& inputs, const AttentionPlan& plan, const Segment& segment,
                    const Pass& pass) {
    constexpr std::int64_t mostQueries = 16;
    constexpr std::int64_t widestNarrow = 256;
    if (!plan.forest || plan.positionBias.defined() || inputs.attendsToItself()) {
        return false;
    }
    const bool needsGradients =
        pass.learning || inputs.projected.requires_grad() || inputs.keysAndValues.requires_grad();
    return !needsGradients && segment.queryCount <= mostQueries && inputs.width() > widestNarrow &&
           inputs.headSize() % cpu::widestVector == 0;
}

void attendInPlace(const AttentionInputs& inputs, const ForestKeys& forest, std::span<const Segment> segments,
                   const at::Tensor& output) {
    const auto rowsOf = [](const at::Tensor& matrix, std::int64_t row, std::int64_t column) {
        return cpu::Rows{valuesOf(matrix), row * matrix.size(1) + column, matrix.size(1)};
    };
    const std::int64_t size = inputs.headSize();
    // Threads share out the heads too, since a single sequence has only one segment.
    at::parallel_for(0, std::ssize(segments) * inputs.heads, 1, [&](std::int64_t first, std::int64_t end) {
        std::vector<float> scratch;
        while (first < end) {
            const Segment& segment = segments[first / inputs.heads];
            const std::int64_t firstHead = first % inputs.heads;
            const std::int64_t heads = std::min(inputs.heads - firstHead, end - first);
            const auto needed =
                static_cast<std::size_t>(segment.keyCount * (segment.queryCount * heads + cpu::widestVector) +
                                         (segment.queryCount + 1) * heads * size);
            scratch.resize(std::max(scratch.size(), needed));
            cpuKernels().attendInPlace({.queryCount = segment.queryCount,
                                        .keyCount = segment.keyCount,
                                        .size = size,
                                        .firstHead = firstHead,
                                        .headCount = heads,
                                        .headsForEachKey = inputs.heads / inputs.keyHeads,
                                        .queries = rowsOf(inputs.projected, segment.queryBegin, 0),
                                        .keys = rowsOf(inputs.keysAndValues, 0, 0),
                                        .values = rowsOf(inputs.keysAndValues, 0, inputs.keyWidth()),
                                        .output = rowsOf(output, segment.queryBegin, 0),
                                        .keyRows = &forest.rows[segment.keyBegin],
                                        .hiddenFrom = &forest.hiddenFrom[segment.keyBegin],
                                        .scale = static_cast<float>(inputs.scale),
                                        .scratch = scratch.data()});
            first += heads;
        }
    });
}

} // namespace statelens
