#pragma once

#include "models/ops/pass.h"

namespace statelens {

struct Linear {
    WeightPointer weight; ///< [out, in]
    WeightPointer bias;   ///< or null

    /// [tokens, in] to [tokens, out], in the pass's product type.
    at::Tensor operator()(const at::Tensor& input, const Pass& pass) const;

    /// The two halves of the above outside autograd; the input is in the product type already. backward() adds to the
    /// weights' gradients in place. If it is given a type, it returns the input's gradient in that type.
    at::Tensor forward(const at::Tensor& input, const Pass& pass) const;
    at::Tensor backward(const at::Tensor& input, const at::Tensor& outputGradient,
                        std::optional<at::ScalarType> inputType, const Pass& pass) const;
};

/// The table's rows. Its gradient is added in place, since a dense one would be as large as the table.
at::Tensor lookUp(const Weight& table, const at::Tensor& rows);

} // namespace statelens
