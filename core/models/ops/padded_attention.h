#pragma once

#include "models/ops/attention.h"

namespace statelens {

/// Queries, keys and values as views, each [tokens, heads, size].
std::array<at::Tensor, 3> splitByHead(const AttentionInputs& inputs);

/// Attention by LibTorch's scaled_dot_product_attention, which takes blocks of equal size and a mask, on any device.
at::Tensor attendPadded(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass);

} // namespace statelens
