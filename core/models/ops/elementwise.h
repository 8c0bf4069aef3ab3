#pragma once

#include "models/ops/pass.h"

namespace statelens {

enum class Activation { Gelu, TanhGelu, Relu, Silu };

at::Tensor dropout(const at::Tensor& input, double rate, Pass& pass);
/// The activation, then dropout.
at::Tensor activate(const at::Tensor& input, Activation activation, double dropoutRate, Pass& pass);

/// A layer norm, or without a shift a root-mean-square norm. Results are fp32. Without a gain it is no norm at all, and
/// gives its input back. With a gain of one head's size, it norms each head apart.
struct Norm {
    WeightPointer gain;
    WeightPointer shift;
    double epsilon = 0;
    bool addsOne = false; ///< to the gain, as Gemma does

    at::Tensor operator()(const at::Tensor& input) const;
    /// The norm of residual + dropout(branch).
    at::Tensor ofSum(const at::Tensor& residual, const at::Tensor& branch, double dropoutRate, Pass& pass) const;
};

} // namespace statelens
