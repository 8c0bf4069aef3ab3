#include "models/ops/linear.h"

#include "models/ops/product_mode.h"
#include "support/task.h"

#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/version.h>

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

/// A GPU multiplies bf16 matrices straight into an fp32 one, which saves a cast and an addition. LibTorch can add to
/// that result in place since version 2.11.
bool multipliesIntoFp32(const Pass& pass) {
    constexpr bool isOffered = TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR >= 211;
    return isOffered && !pass.device.is_cpu() && pass.productType == at::kBFloat16;
}

/// Adds a b to the fp32 matrix `sum`, by LibTorch's products.
void addProduct(at::Tensor sum, const at::Tensor& a, const at::Tensor& b, const Pass& pass) {
    if (pass.productType == at::kFloat) {
        sum.addmm_(a, b);
    } else if (multipliesIntoFp32(pass)) {
        at::addmm_out(sum, sum, a, b, at::kFloat);
    } else if (!pass.cpuKernels) {
        sum.add_(at::mm(a, b));
    } else {
        // LibTorch would first make an fp32 copy of the bf16 addend.
        const at::Tensor addend = at::mm(a, b);
        const cpu::Values from = valuesOf(addend);
        float* to = sum.data_ptr<float>();
        at::parallel_for(0, sum.numel(), at::internal::GRAIN_SIZE,
                         [&](std::int64_t begin, std::int64_t end) { cpuKernels().add(from, to, begin, end); });
    }
}

/// Adds the sum of the matrix's rows to `sum`.
void addRows(const at::Tensor& sum, const at::Tensor& rows, const Pass& pass) {
    if (pass.device.is_cpu()) {
        sum.add_(rows.sum(0));
        return;
    }
    // As a product with ones it is one launch, where a sum and an addition are three.
    at::Tensor& ones = *pass.ones;
    if (!ones.defined() || ones.size(1) < rows.size(0)) {
        ones = at::ones({1, rows.size(0)}, rows.options());
    }
    addProduct(sum.view({1, -1}), ones.narrow(1, 0, rows.size(0)), rows, pass);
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

at::Tensor inProductType(const Weight& weight, const Pass& pass) {
    return weight.rounded.defined() ? weight.rounded : weight.value.detach().to(pass.productType);
}

/// Decoding multiplies few rows at a time, so it pays to lay the weight out once as the product reads it.
at::Tensor prepare(const Weight& weight, Engine engine, const Pass& pass) {
    if (engine == Engine::Kernels || (engine == Engine::OneDnn && !pass.learning && pass.copiesWeights)) {
        return transposed(weight.value).t();
    }
    at::Tensor cast = inProductType(weight, pass);
    if (pass.cpuKernels && !pass.learning && pass.copiesWeights && pass.productType == at::kBFloat16 && canPackBf16()) {
        constexpr std::int64_t typicalRows = 128;
        return callOperator("mkldnn::_reorder_linear_weight", {cast, typicalRows});
    }
    return cast;
}

// An adapter's products have one very short side. The processor's library takes several times as long for those.
bool multipliesThinItself(const Pass& pass) {
    return pass.cpuKernels && pass.productType == at::kFloat;
}

at::Tensor thinProduct(const at::Tensor& a, const at::Tensor& b, const Pass& pass) {
    return multipliesThinItself(pass) ? multiply(a, b.contiguous(), {}) : at::mm(a, b);
}

void addThinProduct(const at::Tensor& sum, const at::Tensor& a, const at::Tensor& b, const Pass& pass) {
    if (multipliesThinItself(pass)) {
        multiply(a, b.contiguous(), {}, sum);
    } else if (sum.scalar_type() == pass.productType) {
        sum.addmm_(a, b);
    } else {
        addProduct(sum, a, b, pass);
    }
}

/// The scaled vectors between an adapter's two matrices.
at::Tensor innerOf(const LowRank& adapter, const at::Tensor& input, const Pass& pass) {
    return thinProduct(input, inProductType(*adapter.down, pass).t(), pass).mul_(adapter.scale);
}

at::Tensor outputsOf(const LowRank& adapter, const at::Tensor& all) {
    return all.narrow(1, adapter.firstOutput, adapter.up->value.size(0));
}

/// The forward pass without the adapters.
at::Tensor plainForward(const Linear& layer, const at::Tensor& input, const Pass& pass) {
    const WeightPointer& weight = layer.weight;
    const WeightPointer& bias = layer.bias;
    const Engine engine = engineFor(weight->value, pass);
    at::Tensor& prepared = pass.learning ? weight->forTraining : weight->forInference;
    if (!prepared.defined()) {
        prepared = prepare(*weight, engine, pass);
    }
    if (bias && !bias->forInference.defined()) {
        bias->forInference = inProductType(*bias, pass);
    }
    const at::Tensor shift = bias ? bias->forInference : at::Tensor();
    if (engine == Engine::Kernels) {
        return multiply(input, prepared.t(), shift);
    }
    if (engine == Engine::OneDnn || prepared.is_mkldnn()) {
        return oneDnnLinear(input, prepared, shift);
    }
    const ProductMode mode(pass);
    return at::linear(input, prepared, shift);
}

void addWeightGradient(const Weight& weight, const at::Tensor& input, const at::Tensor& outputGradient,
                       const Pass& pass) {
    const at::Tensor& gradient = weight.value.grad();
    switch (engineFor(weight.value, pass)) {
    case Engine::Kernels:
        multiply(outputGradient.t(), input, {}, gradient);
        break;
    case Engine::OneDnn:
        gradient.add_(oneDnnLinear(transposed(outputGradient), input.t()));
        break;
    case Engine::LibTorch:
        addProduct(gradient, outputGradient.t(), input, pass);
        break;
    }
}

at::Tensor inputGradientOf(const Weight& weight, const at::Tensor& outputGradient, at::ScalarType type,
                           const Pass& pass) {
    switch (engineFor(weight.value, pass)) {
    case Engine::Kernels:
        return multiply(outputGradient, weight.value, {});
    case Engine::OneDnn:
        return oneDnnLinear(outputGradient, weight.value.t());
    case Engine::LibTorch:
        break;
    }
    if (type == at::kFloat && multipliesIntoFp32(pass)) {
        return at::mm(outputGradient, weight.forTraining, at::kFloat);
    }
    return at::mm(outputGradient, weight.forTraining).to(type);
}

} // namespace

at::Tensor Linear::forward(const at::Tensor& input, const Pass& pass) const {
    throwIfStopped(pass.stop);
    at::Tensor output = plainForward(*this, input, pass);
    for (const LowRank& adapter : adapters) {
        const ProductMode mode(pass);
        addThinProduct(outputsOf(adapter, output), innerOf(adapter, input, pass), inProductType(*adapter.up, pass).t(),
                       pass);
    }
    return output;
}

at::Tensor Linear::backward(const at::Tensor& input, const at::Tensor& outputGradient,
                            std::optional<at::ScalarType> inputType, const Pass& pass) const {
    throwIfStopped(pass.stop);
    const ProductMode mode(pass);
    if (bias && bias->value.requires_grad()) {
        addRows(bias->value.grad(), outputGradient, pass);
    }
    if (weight->value.requires_grad()) {
        addWeightGradient(*weight, input, outputGradient, pass);
    }
    at::Tensor toInput = inputType ? inputGradientOf(*weight, outputGradient, *inputType, pass) : at::Tensor();
    for (const LowRank& adapter : adapters) {
        const at::Tensor gradient = outputsOf(adapter, outputGradient);
        const at::Tensor toInner = thinProduct(gradient, inProductType(*adapter.up, pass), pass).mul_(adapter.scale);
        if (adapter.up->value.requires_grad()) {
            addThinProduct(adapter.up->value.grad(), gradient.t(), innerOf(adapter, input, pass), pass);
            addThinProduct(adapter.down->value.grad(), toInner.t(), input, pass);
        }
        if (inputType) {
            addThinProduct(toInput, toInner, inProductType(*adapter.down, pass), pass);
        }
    }
    return toInput;
}

at::Tensor Linear::operator()(const at::Tensor& input, const Pass& pass) const {
    const at::Tensor cast = input.detach().to(pass.productType).contiguous();
    const auto inputType = input.requires_grad() ? std::optional(input.scalar_type()) : std::nullopt;
    std::vector<at::Tensor> differentiated{input, weight->value};
    for (const LowRank& adapter : adapters) {
        differentiated.push_back(adapter.up->value);
    }
    return differentiable(
        differentiated, [&] { return forward(cast, pass); },
        [*this, cast, inputType, pass](const at::Tensor& gradient) -> Gradients {
            return {backward(cast, gradient, inputType, pass)};
        });
}

at::Tensor lookUp(const Weight& table, const at::Tensor& rows) {
    return differentiable(
        {table.value}, [&] { return table.value.index_select(0, rows).to(at::kFloat); },
        [value = table.value, rows](const at::Tensor& gradient) -> Gradients {
            value.mutable_grad().index_add_(0, rows, gradient);
            return {};
        });
}

} // namespace statelens
