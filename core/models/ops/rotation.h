#pragma once

#include "models/ops/pass.h"

namespace statelens {

/// Rotary positions for the tokens of one pass. Each frequency turns a number of a head's first half together with one
/// of its second half. Where there are too few frequencies for the head, its last numbers stay as they are.
class Rotation {
public:
    Rotation(const std::vector<float>& frequencies, const std::vector<std::int64_t>& positions, const Pass& pass);

    /// Turns the first `heads` heads of each row, which are its queries and keys, and copies the rest.
    at::Tensor operator()(const at::Tensor& rows, std::int64_t heads, std::int64_t headSize) const;

private:
    at::Tensor turned(const at::Tensor& rows, std::int64_t heads, std::int64_t headSize, double direction) const;

    at::Tensor cosines_; ///< each [tokens, 1, frequencies]
    at::Tensor sines_;
};

} // namespace statelens
