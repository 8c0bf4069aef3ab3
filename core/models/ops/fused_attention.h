#pragma once

#include "models/ops/attention.h"

namespace statelens {

/// Attention by LibTorch's own kernels, on any device.
at::Tensor attendFused(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass);

} // namespace statelens
