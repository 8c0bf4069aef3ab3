#include "models/ops/linear.h"

#include "support/task.h"

#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>

namespace statelens {
namespace {

/// oneDNN generates code for each new shape, which takes longer than a narrow product does. For wide fp32 products it
/// is up to twice as fast as LibTorch's default library; bf16 goes through it anyway.
enum class Engine { Kernels, OneDnn, LibTorch };

Engine engineFor(const at::Tensor& weight, const Pass& pass) {
    constexpr std::int64_t widestNarrow = 256;
    if (!pass.cpuKernels || pass.productType != at::kFloat) {
        return Engine::LibTorch;
    }
    if (std::min(weight.size(0), weight.size(1)) <= widestNarrow) {
        return Engine::Kernels;
    }
    return at::hasMKLDNN() ? Engine::OneDnn : Engine::LibTorch;
}

/// For operators without a C++ function.
at::Tensor callOperator(const char* name, torch::jit::Stack arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(&arguments);
    return arguments.front().toTensor();
}

at::Tensor oneDnnLinear(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias = {}) {
    return callOperator("mkldnn::_linear_pointwise", {input, weight, bias.defined() ? c10::IValue(bias) : c10::IValue(),
                                                      "none", c10::List<std::optional<at::Scalar>>(), ""});
}

at::Tensor transposed(const at::Tensor& matrix) {
    const auto rows = matrix.size(0);
    const auto columns = matrix.size(1);
    at::Tensor result = at::empty({columns, rows}, at::kFloat);
    const float* from = matrix.const_data_ptr<float>();
    float* to = result.data_ptr<float>();
    at::parallel_for(0, rows, 256, [&](std::int64_t begin, std::int64_t end) {
        cpuKernels().transpose(from + begin * columns, end - begin, columns, columns, to + begin, rows);
    });
    return result;
}

/// Adds a b to `sum`, or without one to the bias.
at::Tensor multiply(const at::Tensor& a, const at::Tensor& b, const at::Tensor& bias, const at::Tensor& sum = {}) {
    at::Tensor c = sum.defined() ? sum : at::empty({a.size(0), b.size(1)}, at::kFloat);
    const cpu::Product whole{a.size(0),
                             b.size(1),
                             a.size(1),
                             a.const_data_ptr<float>(),
                             a.stride(0),
                             a.stride(1),
                             b.const_data_ptr<float>(),
                             b.stride(0),
                             c.data_ptr<float>(),
                             c.stride(0),
                             sum.defined(),
                             bias.defined() ? bias.const_data_ptr<float>() : nullptr};
    constexpr std::int64_t leastWorkForAThread = 200'000;
    constexpr std::int64_t rowBlock = 192;
    const auto grain = 1 + leastWorkForAThread / (whole.columns * whole.depth);
    at::parallel_for(0, whole.rows, grain, [&](std::int64_t begin, std::int64_t end) {
        for (auto row = begin; row < end; row += rowBlock) {
            cpu::Product block = whole;
            block.rows = std::min(rowBlock, end - row);
            block.a += row * whole.aRowStride;
            block.c += row * whole.cStride;
            cpuKernels().multiply(block);
        }
    });
    return c;
}

/// On the CPU, LibTorch would first make an fp32 copy of a bf16 addend.
void accumulate(at::Tensor& sum, const at::Tensor& addend, const Pass& pass) {
    if (!pass.cpuKernels) {
        sum.add_(addend);
        return;
    }
    float* to = sum.data_ptr<float>();
    const cpu::Values from = valuesOf(addend);
    at::parallel_for(0, sum.numel(), at::internal::GRAIN_SIZE,
                     [&](std::int64_t begin, std::int64_t end) { cpuKernels().add(from, to, begin, end); });
}

bool canPackBf16() {
    static const bool supported = [] {
        torch::jit::Stack result;
        if (at::hasMKLDNN()) {
            c10::Dispatcher::singleton().findSchemaOrThrow("mkldnn::_is_mkldnn_bf16_supported", "").callBoxed(&result);
        }
        return !result.empty() && result.front().toBool();
    }();
    return supported;
}

/// Decoding multiplies few rows at a time, so it pays to lay the weight out once as the product reads it.
at::Tensor prepare(const at::Tensor& weight, Engine engine, const Pass& pass) {
    if (engine == Engine::Kernels || (engine == Engine::OneDnn && !pass.learning)) {
        return transposed(weight).t();
    }
    at::Tensor cast = weight.detach().to(pass.productType);
    if (pass.cpuKernels && !pass.learning && pass.productType == at::kBFloat16 && canPackBf16()) {
        constexpr std::int64_t typicalRows = 128;
        return callOperator("mkldnn::_reorder_linear_weight", {cast, typicalRows});
    }
    return cast;
}

} // namespace

at::Tensor Linear::forward(const at::Tensor& input, const Pass& pass) const {
    throwIfStopped(pass.stop);
    const Engine engine = engineFor(weight->value, pass);
    at::Tensor& prepared = pass.learning ? weight->forTraining : weight->forInference;
    if (!prepared.defined()) {
        prepared = prepare(weight->value, engine, pass);
    }
    const at::Tensor shift = bias ? bias->value.view(-1).to(pass.productType) : at::Tensor();
    if (engine == Engine::Kernels) {
        return multiply(input, prepared.t(), shift);
    }
    if (engine == Engine::OneDnn || prepared.is_mkldnn()) {
        return oneDnnLinear(input, prepared, shift);
    }
    return at::linear(input, prepared, shift);
}

at::Tensor Linear::backward(const at::Tensor& input, const at::Tensor& outputGradient, bool wantInputGradient,
                            const Pass& pass) const {
    throwIfStopped(pass.stop);
    if (bias && bias->value.requires_grad()) {
        bias->value.mutable_grad().add_(outputGradient.sum(0));
    }
    const at::Tensor& value = weight->value;
    at::Tensor& gradient = weight->value.mutable_grad();
    switch (engineFor(value, pass)) {
    case Engine::Kernels:
        multiply(outputGradient.t(), input, {}, gradient);
        return wantInputGradient ? multiply(outputGradient, value, {}) : at::Tensor();
    case Engine::OneDnn:
        gradient.add_(oneDnnLinear(transposed(outputGradient), input.t()));
        return wantInputGradient ? oneDnnLinear(outputGradient, value.t()) : at::Tensor();
    case Engine::LibTorch:
        break;
    }
    accumulate(gradient, at::mm(outputGradient.t(), input), pass);
    return wantInputGradient ? at::mm(outputGradient, weight->forTraining) : at::Tensor();
}

at::Tensor Linear::operator()(const at::Tensor& input, const Pass& pass) const {
    const at::Tensor cast = input.to(pass.productType).contiguous();
    return differentiable(
        {cast, weight->value}, [&] { return forward(cast, pass); },
        [*this, cast, pass](const at::Tensor& gradient) -> Gradients {
            return {backward(cast, gradient, cast.requires_grad(), pass)};
        });
}

at::Tensor lookUp(const Weight& table, const at::Tensor& rows) {
    return differentiable(
        {table.value}, [&] { return table.value.index_select(0, rows); },
        [value = table.value, rows](const at::Tensor& gradient) -> Gradients {
            value.mutable_grad().index_add_(0, rows, gradient);
            return {};
        });
}

} // namespace statelens
