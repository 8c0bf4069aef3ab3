#pragma once

#include "models/ops/linear.h"

namespace statelens {

/// An adapter's own rows for a few tokens of a frozen table. They act as differences from the table's rows, so that
/// runs can share the table.
struct TokenRows {
    WeightPointer rows; ///< [tokens, width], or null
    at::Tensor tokens;

    /// The rows of `wanted` in the table as these change it.
    at::Tensor embed(const Weight& table, const at::Tensor& wanted) const;
    /// Changes the table's logits of `hidden` in place, outside autograd.
    void correctLogits(const Weight& table, const at::Tensor& hidden, const at::Tensor& logits, const Pass& pass) const;
    /// Its backward pass, which adds to `toHidden`.
    void addGradients(const Weight& table, const at::Tensor& hidden, const at::Tensor& toLogits,
                      const at::Tensor& toHidden, const Pass& pass) const;

private:
    at::Tensor differenceFrom(const Weight& table) const;
};

} // namespace statelens
