#pragma once

#include "models/ops/attention.h"

namespace statelens {

/// Whether a segment is quicker with its keys read where they lie than gathered head by head. That holds for the few
/// queries of a decoding step in a wide model, which mostly wait for memory. It gives no gradients.
bool attendsInPlace(const AttentionInputs& inputs, const AttentionPlan& plan, const Segment& segment, const Pass& pass);

/// Writes those segments' rows of `output`, by the processor's kernels.
void attendInPlace(const AttentionInputs& inputs, const ForestKeys& forest, std::span<const Segment> segments,
                   const at::Tensor& output);

} // namespace statelens
