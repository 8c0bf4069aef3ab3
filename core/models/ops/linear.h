#pragma once

#include "models/ops/pass.h"

namespace statelens {

/// LoRA's addition to some of a layer's outputs: scale * up * down * input.
struct LowRank {
    WeightPointer down; ///< [rank, in]
    WeightPointer up;   ///< [outputs, rank]
    std::int64_t firstOutput = 0;
    double scale = 1;
};

struct Linear {
    WeightPointer weight; ///< [out, in]
    WeightPointer bias;   ///< or null
    std::vector<LowRank> adapters;

    /// [tokens, in] to [tokens, out], in the pass's product type.
    at::Tensor operator()(const at::Tensor& input, const Pass& pass) const;

    /// The two halves of the above outside autograd; the input is in the product type already. backward() adds to the
    /// gradients of the weights that are trained, in place. If it is given a type, it returns the input's gradient in
    /// that type.
    at::Tensor forward(const at::Tensor& input, const Pass& pass) const;
    at::Tensor backward(const at::Tensor& input, const at::Tensor& outputGradient,
                        std::optional<at::ScalarType> inputType, const Pass& pass) const;
};

/// The table's rows, in fp32. Its gradient is added in place, since a dense one would be as large as the table.
at::Tensor lookUp(const Weight& table, const at::Tensor& rows);

} // namespace statelens
