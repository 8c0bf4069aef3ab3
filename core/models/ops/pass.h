#pragma once

#include "models/cpu/kernels.h"
#include "support/random.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include <memory>
#include <span>
#include <stop_token>

namespace statelens {

struct DropoutRates {
    double hidden = 0;
    double attention = 0;
    double activation = 0;
    double embedding = 0;
};

/// How one trip through the network is computed. Activations are [tokens, width]: sequences lie end to end, unpadded.
struct Pass {
    at::Device device = at::kCPU;
    at::ScalarType productType = at::kFloat;
    bool allowsTf32 = false;
    bool cpuKernels = true; ///< else only LibTorch's operators, which run on any device
    bool learning = false;  ///< weights get gradients
    /// Whether inference may keep a second copy of a matrix, laid out for few rows. It gains a small model more than
    /// it gains a large one, which also has no memory to spare.
    bool copiesWeights = true;
    /// What the decoder's cache may take. Other temporary tensors are sized in proportion to it.
    std::int64_t workingBytes = 0;
    DropoutRates dropout;
    Random random{0};
    std::stop_token stop;
    /// A row of ones in the product type, made when first needed and shared by the copies of this pass.
    std::shared_ptr<at::Tensor> ones;

    cpu::Mask drawMask(double rate) { return {static_cast<float>(rate), random.next()}; }

    /// A copy on the device, made without waiting for the device's earlier work.
    template <typename Number>
    at::Tensor tensor(const std::vector<Number>& numbers) const {
        return upload(numbers.data(), std::ssize(numbers), c10::CppTypeToScalarType<Number>::value);
    }

private:
    at::Tensor upload(const void* numbers, std::int64_t count, at::ScalarType type) const;
};

/// A parameter, in fp32 unless it is frozen under an adapter. It may hold several of Transformers' tensors, one below
/// another.
struct Weight {
    at::Tensor value;
    /// A bf16 copy that the optimiser keeps up to date. It is undefined unless the weight is being trained in bf16.
    at::Tensor rounded;
    /// The value in the type and layout that products want, until it changes.
    at::Tensor forTraining;
    at::Tensor forInference;

    void changed() { forTraining = forInference = at::Tensor(); }
};

using WeightPointer = std::shared_ptr<Weight>;

inline std::int64_t roundedUp(std::int64_t count, std::int64_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

/// The best set for this processor. Like LibTorch's own kernels, it honours ATEN_CPU_CAPABILITY.
const cpu::Kernels& cpuKernels();
/// Of a contiguous tensor; null for an undefined one.
cpu::Values valuesOf(const at::Tensor& tensor);

using Gradients = std::vector<at::Tensor>;

/// Runs `forward` as one autograd step. `backward` takes the result's contiguous gradient and gives one for each
/// input, leaving out or undefined those that it has added in place. It must not hold the result, which holds it.
at::Tensor differentiable(const std::vector<at::Tensor>& inputs, const std::function<at::Tensor()>& forward,
                          std::function<Gradients(const at::Tensor&)> backward);

} // namespace statelens
