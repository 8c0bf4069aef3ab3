#include "models/ops/pass.h"

#include <torch/csrc/autograd/custom_function.h>

namespace statelens {
namespace {

struct Backward : torch::CustomClassHolder {
    std::function<Gradients(const at::Tensor&)> function;
    std::size_t inputCount = 0;
};

struct Step : torch::autograd::Function<Step> {
    static at::Tensor forward(torch::autograd::AutogradContext* context, at::TensorList /*inputs*/,
                              const std::function<at::Tensor()>* compute, const c10::intrusive_ptr<Backward>* back) {
        context->saved_data["backward"] = c10::IValue::make_capsule(*back);
        return (*compute)();
    }

    static Gradients backward(torch::autograd::AutogradContext* context, const Gradients& outputs) {
        const auto back = c10::static_intrusive_pointer_cast<Backward>(context->saved_data["backward"].toCapsule());
        // Dropping the function frees the activations that it holds.
        Gradients gradients = std::exchange(back->function, nullptr)(outputs.front().contiguous());
        gradients.resize(back->inputCount + 2);
        return gradients;
    }
};

} // namespace

at::Tensor Pass::upload(const void* numbers, std::int64_t count, at::ScalarType type) const {
    // CUDA copies from pinned memory in the background, and from any other memory only after a detour through its own.
    const at::Tensor host = at::empty({count}, at::dtype(type).pinned_memory(device.is_cuda()));
    std::copy_n(static_cast<const char*>(numbers), host.nbytes(), static_cast<char*>(host.data_ptr()));
    return host.to(device, /*non_blocking=*/true);
}

const cpu::Kernels& cpuKernels() {
    static const std::string capability = at::get_cpu_capability();
    static const cpu::Kernels& kernels = capability == "AVX512" ? cpu::avx512Kernels
                                         : capability == "AVX2" ? cpu::avx2Kernels
                                                                : cpu::baselineKernels;
    return kernels;
}

cpu::Values valuesOf(const at::Tensor& tensor) {
    if (!tensor.defined()) {
        return {};
    }
    if (!tensor.is_contiguous()) {
        throw std::logic_error("a tensor is not contiguous");
    }
    return {tensor.data_ptr(), tensor.scalar_type() == at::kBFloat16};
}

at::Tensor differentiable(const std::vector<at::Tensor>& inputs, const std::function<at::Tensor()>& forward,
                          std::function<Gradients(const at::Tensor&)> backward) {
    if (!at::GradMode::is_enabled()) {
        return forward();
    }
    const auto back = c10::make_intrusive<Backward>();
    back->function = std::move(backward);
    back->inputCount = inputs.size();
    return Step::apply(at::TensorList(inputs), &forward, &back);
}

} // namespace statelens
