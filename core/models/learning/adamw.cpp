#include "models/learning/adamw.h"

#include "models/weights/safetensors.h"

namespace statelens {
namespace {

/// The norm is taken by rows of this length, which is parallel, accurate, and the same for any number of threads.
constexpr std::int64_t rowLength = 4096;
/// Each weight starts at a multiple of this many numbers, which cuBLAS's fastest kernels need of a bf16 matrix.
constexpr std::int64_t weightAlignment = 128;

bool isMatrix(const WeightPointer& weight) {
    return weight->value.dim() > 1;
}

} // namespace

AdamW::AdamW(const WeightMap& weights, double weightDecay, double clipNorm, at::ScalarType productType)
    : weightDecay_(weightDecay), clipNorm_(clipNorm) {
    for (const auto& [name, named] : weights) {
        if (std::ranges::count(weights_, named.weight) == 0) {
            weights_.push_back(named.weight);
        }
    }
    std::stable_partition(weights_.begin(), weights_.end(), isMatrix);
    std::map<WeightPointer, std::int64_t> offsets;
    std::int64_t end = 0;
    for (const WeightPointer& weight : weights_) {
        offsets[weight] = end;
        end += roundedUp(weight->value.numel(), weightAlignment);
        matricesEnd_ = isMatrix(weight) ? end : matricesEnd_;
    }
    const auto partOf = [&](const at::Tensor& buffer, const WeightPointer& weight) {
        return buffer.narrow(0, offsets.at(weight), weight->value.numel()).view(weight->value.sizes());
    };
    requireRoom(weights_.front()->value.device(), "this model's gradients and optimiser", [&] {
        // The weights move first, so that their old memory is free again before the rest is taken.
        values_ = at::zeros({roundedUp(end, rowLength)}, weights_.front()->value.options().requires_grad(false));
        for (const WeightPointer& weight : weights_) {
            weight->value = partOf(values_, weight).copy_(weight->value.detach()).detach();
            weight->changed();
        }
        gradients_ = at::zeros_like(values_);
        means_ = at::zeros_like(values_);
        variances_ = at::zeros_like(values_);
        rounded_ = productType == at::kFloat ? at::Tensor() : values_.to(productType);
        state_["steps"] = steps_ = at::zeros({}, values_.options());
    });
    for (const WeightPointer& weight : weights_) {
        weight->value.set_requires_grad(true);
        weight->value.mutable_grad() = partOf(gradients_, weight);
        weight->rounded = rounded_.defined() ? partOf(rounded_, weight) : at::Tensor();
    }
    for (const auto& [name, named] : weights) {
        state_["weight/" + name] = named.value();
        state_["mean/" + name] = named.within(partOf(means_, named.weight));
        state_["variance/" + name] = named.within(partOf(variances_, named.weight));
    }
}

AdamW::~AdamW() {
    for (const WeightPointer& weight : weights_) {
        *weight = {weight->value.detach()};
    }
}

void AdamW::clearGradients() {
    gradients_.zero_();
}

void AdamW::step(double learningRate) {
    const at::NoGradGuard noGradients;
    std::optional<at::Tensor> divisor;
    if (clipNorm_ > 0) {
        const at::Tensor byRow = at::linalg_vector_norm(gradients_.view({-1, rowLength}), 2, 1);
        const at::Tensor norm = at::linalg_vector_norm(byRow.to(at::kDouble), 2);
        divisor = ((norm + 1e-6) / clipNorm_).clamp_min(1).to(at::kFloat);
    }
    steps_.add_(1);
    update(0, matricesEnd_, learningRate, weightDecay_, divisor);
    update(matricesEnd_, values_.numel(), learningRate, 0, divisor);
    announceChange();
}

void AdamW::update(std::int64_t begin, std::int64_t end, double learningRate, double weightDecay,
                   const std::optional<at::Tensor>& divisor) {
    // A linear probe has no biases, and CUDA's kernel crashes when it is given nothing.
    if (begin == end) {
        return;
    }
    const auto part = [&](const at::Tensor& buffer) { return std::vector{buffer.slice(0, begin, end)}; };
    at::_fused_adamw_(part(values_), part(gradients_), part(means_), part(variances_), {}, {steps_}, learningRate, 0.9,
                      0.999, weightDecay, 1e-8, /*amsgrad=*/false, /*maximize=*/false, divisor);
}

void AdamW::announceChange() {
    if (rounded_.defined()) {
        rounded_.copy_(values_);
    }
    for (const WeightPointer& weight : weights_) {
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
    announceChange();
}

} // namespace statelens
