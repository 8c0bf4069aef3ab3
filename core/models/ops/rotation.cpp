#include "models/ops/rotation.h"

namespace statelens {

Rotation::Rotation(const std::vector<float>& frequencies, const std::vector<std::int64_t>& positions,
                   const Pass& pass) {
    // The angles are rounded to fp32, as they were when the models were trained.
    const at::Tensor angles = pass.tensor(positions).to(at::kFloat).view({-1, 1, 1}) * pass.tensor(frequencies);
    cosines_ = angles.cos();
    sines_ = angles.sin();
}

at::Tensor Rotation::operator()(const at::Tensor& rows, std::int64_t heads, std::int64_t headSize) const {
    return differentiable(
        {rows}, [&] { return turned(rows.detach(), heads, headSize, 1); },
        [*this, heads, headSize](const at::Tensor& gradient) -> Gradients {
            return {turned(gradient, heads, headSize, -1)};
        });
}

at::Tensor Rotation::turned(const at::Tensor& rows, std::int64_t heads, std::int64_t headSize, double direction) const {
    const auto half = cosines_.size(2);
    const auto halfOf = [&](const at::Tensor& tensor, std::int64_t which) {
        return tensor.view({tensor.size(0), -1, headSize}).narrow(1, 0, heads).narrow(2, which * half, half);
    };
    at::Tensor result = rows.clone();
    halfOf(result, 0).mul_(cosines_).addcmul_(halfOf(rows, 1), sines_, -direction);
    halfOf(result, 1).mul_(cosines_).addcmul_(halfOf(rows, 0), sines_, direction);
    return result;
}

} // namespace statelens
