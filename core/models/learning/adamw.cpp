#include "models/learning/adamw.h"

#include "models/weights/safetensors.h"

namespace statelens {
namespace {

/// The norm is taken by rows of this length, which is parallel, accurate, and the same for any number of threads.
constexpr std::int64_t rowLength = 4096;

std::int64_t roundedUp(std::int64_t count, std::int64_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

} // namespace

AdamW::AdamW(std::map<std::string, WeightPointer> weights, double weightDecay, double clipNorm)
    : weights_(std::move(weights)), clipNorm_(clipNorm), groups_{Group{weightDecay}, Group{0}} {
    std::int64_t total = 0;
    for (const auto& [name, weight] : weights_) {
        total += roundedUp(weight->value.numel(), cpu::widestVector);
    }
    const auto options = weights_.begin()->second->value.options();
    gradients_ = at::zeros({roundedUp(total, rowLength) / rowLength, rowLength}, options);
    state_["steps"] = steps_ = at::zeros({}, options);

    std::int64_t offset = 0;
    for (const auto& [name, weight] : weights_) {
        at::Tensor& value = weight->value;
        Group& group = groups_[value.dim() > 1 ? 0 : 1];
        group.values.push_back(state_["weight/" + name] = value.detach());
        group.means.push_back(state_["mean/" + name] = at::zeros_like(value));
        group.variances.push_back(state_["variance/" + name] = at::zeros_like(value));
        group.gradients.push_back(gradients_.view(-1).narrow(0, offset, value.numel()).view(value.sizes()));
        value.set_requires_grad(true);
        value.mutable_grad() = group.gradients.back();
        offset += roundedUp(value.numel(), cpu::widestVector);
    }
}

AdamW::~AdamW() {
    for (const auto& [name, weight] : weights_) {
        weight->value = weight->value.detach();
    }
}

void AdamW::clearGradients() {
    gradients_.zero_();
}

void AdamW::step(double learningRate) {
    const at::NoGradGuard noGradients;
    std::optional<at::Tensor> divisor;
    if (clipNorm_ > 0) {
        const at::Tensor norm = at::linalg_vector_norm(at::linalg_vector_norm(gradients_, 2, 1).to(at::kDouble), 2);
        divisor = ((norm + 1e-6) / clipNorm_).clamp_min(1).to(at::kFloat);
    }
    steps_.add_(1);
    for (const Group& group : groups_) {
        at::_fused_adamw_(group.values, group.gradients, group.means, group.variances, {},
                          std::vector(group.values.size(), steps_), learningRate, 0.9, 0.999, group.weightDecay, 1e-8,
                          /*amsgrad=*/false, /*maximize=*/false, divisor);
    }
    for (const auto& [name, weight] : weights_) {
        weight->changed();
    }
}

void AdamW::save(const std::filesystem::path& file, const std::string& note) const {
    writeSealed(file, state_, note);
}

void AdamW::restore(const std::filesystem::path& path) {
    const SafetensorsFile file(path);
    file.requireIntact();
    for (const auto& [name, tensor] : state_) {
        tensor.copy_(file.read(name, tensor.sizes()));
    }
    for (const auto& [name, weight] : weights_) {
        weight->changed();
    }
}

} // namespace statelens
