#include "models/ops/elementwise.h"

#include <ATen/Parallel.h>

namespace statelens {
namespace {

template <typename Kernel>
at::Tensor mapped(const at::Tensor& like, const Kernel& kernel) {
    at::Tensor result = at::empty(like.sizes(), like.scalar_type());
    const cpu::Values to = valuesOf(result);
    at::parallel_for(0, like.numel(), 8192, [&](std::int64_t begin, std::int64_t end) { kernel(to, begin, end); });
    return result;
}

at::Tensor masked(const at::Tensor& input, cpu::Mask mask) {
    const cpu::Values from = valuesOf(input);
    return mapped(input, [&](cpu::Values to, std::int64_t begin, std::int64_t end) {
        cpuKernels().dropout(from, to, begin, end, mask);
    });
}

at::Tensor maskedGelu(const at::Tensor& input, const at::Tensor& outputGradient, cpu::Mask mask) {
    const cpu::Values from = valuesOf(input);
    const cpu::Values gradient = valuesOf(outputGradient);
    return mapped(input, [&](cpu::Values to, std::int64_t begin, std::int64_t end) {
        cpuKernels().gelu(from, gradient, to, begin, end, mask);
    });
}

/// Fixed blocks make the sums over rows the same for any number of threads.
constexpr std::int64_t normBlock = 128;

template <typename Kernel>
void forEachBlock(const cpu::ResidualNorm& whole, const Kernel& kernel) {
    at::parallel_for(0, at::divup(whole.end, normBlock), 1, [&](std::int64_t first, std::int64_t last) {
        for (auto block = first; block < last; ++block) {
            cpu::ResidualNorm part = whole;
            part.begin = block * normBlock;
            part.end = std::min(whole.end, part.begin + normBlock);
            kernel(part, block);
        }
    });
}

} // namespace

at::Tensor dropout(const at::Tensor& input, double rate, Pass& pass) {
    if (rate == 0) {
        return input;
    }
    if (!pass.cpuKernels) {
        return at::dropout(input, rate, true);
    }
    const cpu::Mask mask = pass.drawMask(rate);
    return differentiable(
        {input}, [&] { return masked(input, mask); },
        [mask](const at::Tensor& gradient) -> Gradients { return {masked(gradient, mask)}; });
}

at::Tensor activate(const at::Tensor& input, Activation activation, double dropoutRate, Pass& pass) {
    if (activation == Activation::Gelu && pass.cpuKernels) {
        const cpu::Mask mask = pass.drawMask(dropoutRate);
        return differentiable(
            {input}, [&] { return maskedGelu(input, {}, mask); },
            [input, mask](const at::Tensor& gradient) -> Gradients { return {maskedGelu(input, gradient, mask)}; });
    }
    const at::Tensor activated = activation == Activation::Relu   ? at::relu(input)
                                 : activation == Activation::Silu ? at::silu(input)
                                 : activation == Activation::Gelu ? at::gelu(input)
                                                                  : at::gelu(input, "tanh");
    return dropout(activated, dropoutRate, pass);
}

at::Tensor Norm::operator()(const at::Tensor& input) const {
    if (!gain) {
        return input;
    }
    const auto width = gain->value.size(0);
    const at::Tensor factors = addsOne ? gain->value + 1 : gain->value;
    const at::Tensor rows = input.to(at::kFloat).reshape({-1, width});
    if (shift) {
        return at::layer_norm(rows, {width}, factors, shift->value, epsilon).view(input.sizes());
    }
    return at::rms_norm(rows, {width}, factors, epsilon).view(input.sizes());
}

at::Tensor Norm::ofSum(const at::Tensor& residual, const at::Tensor& branch, double dropoutRate, Pass& pass) const {
    const auto rows = residual.size(0);
    const auto width = residual.size(1);
    if (!pass.cpuKernels || !shift || width % cpu::widestVector != 0) {
        return (*this)(residual + dropout(branch, dropoutRate, pass));
    }
    const at::Tensor saved = at::empty({rows * (width + 1)}, at::kFloat);
    const cpu::ResidualNorm whole{0,
                                  rows,
                                  width,
                                  gain->value.const_data_ptr<float>(),
                                  saved.data_ptr<float>(),
                                  saved.data_ptr<float>() + rows * width,
                                  pass.drawMask(dropoutRate)};
    const auto forward = [&] {
        at::Tensor output = at::empty({rows, width}, at::kFloat);
        forEachBlock(whole, [&](const cpu::ResidualNorm& part, std::int64_t /*block*/) {
            cpuKernels().normalise(part, residual.const_data_ptr<float>(), valuesOf(branch),
                                   shift->value.const_data_ptr<float>(), static_cast<float>(epsilon),
                                   output.data_ptr<float>());
        });
        return output;
    };
    const auto backward = [whole, saved, branchType = branch.scalar_type()](const at::Tensor& gradient) -> Gradients {
        const at::Tensor toResidual = at::empty(gradient.sizes(), saved.options());
        const at::Tensor toBranch = at::empty(gradient.sizes(), branchType);
        const at::Tensor byBlock = at::zeros({at::divup(whole.end, normBlock), 2, whole.width}, at::kFloat);
        forEachBlock(whole, [&](const cpu::ResidualNorm& part, std::int64_t block) {
            cpuKernels().normaliseBackward(part, gradient.const_data_ptr<float>(), toResidual.data_ptr<float>(),
                                           valuesOf(toBranch), byBlock.data_ptr<float>() + block * 2 * whole.width);
        });
        const at::Tensor gainAndShift = byBlock.sum(0);
        return {toResidual, toBranch, gainAndShift[0], gainAndShift[1]};
    };
    return differentiable({residual, branch, gain->value, shift->value}, forward, backward);
}

} // namespace statelens
