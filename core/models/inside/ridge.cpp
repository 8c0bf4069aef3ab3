#include "models/inside/ridge.h"

#include "support/error.h"

#include <ATen/ATen.h>

namespace statelens {
namespace {

at::Tensor matrixOf(std::span<const float> numbers, std::size_t width) {
    return at::tensor(at::ArrayRef<float>(numbers.data(), numbers.size()))
        .view({-1, static_cast<std::int64_t>(width)})
        .to(at::kDouble);
}

} // namespace

struct Ridge::Tensors {
    at::Tensor mean;
    at::Tensor deviation;
    at::Tensor inputs;    ///< standardised, [cases, width]
    at::Tensor axes;      ///< their principal axes, [width, axes]
    at::Tensor variances; ///< the sum of squares along each
    at::Tensor weights;   ///< [width, target's width]
    at::Tensor targetMean;

    at::Tensor standardised(const Vectors& vectors) const {
        return (matrixOf(vectors.numbers, vectors.width) - mean) / deviation;
    }
};

Ridge::Ridge(const Vectors& inputs) : tensors_(std::make_unique<Tensors>()) {
    Tensors& held = *tensors_;
    const at::Tensor raw = matrixOf(inputs.numbers, inputs.width);
    if (!raw.isfinite().all().item<bool>()) {
        throw Error("the model's activations are not all numbers, so its weights are damaged");
    }
    held.mean = raw.mean(0);
    // A number that differs only by rounding must not be blown up into a signal.
    const at::Tensor leastDeviation = raw.square().mean().sqrt() * 1e-3 + 1e-12;
    held.deviation = at::maximum((raw - held.mean).square().mean(0).sqrt(), leastDeviation);
    held.inputs = held.standardised(inputs);
    // The smaller of the two Gram matrices has the same eigenvalues, and is quicker to factorise.
    const bool isTall = inputs.size() >= inputs.width;
    const auto [values, vectors] =
        at::linalg_eigh(isTall ? held.inputs.t().mm(held.inputs) : held.inputs.mm(held.inputs.t()));
    held.variances = values.clamp_min(1e-9);
    held.axes = isTall ? vectors : held.inputs.t().mm(vectors) / held.variances.sqrt();
}

Ridge::~Ridge() = default;

void Ridge::fit(const Vectors& targets) {
    Tensors& held = *tensors_;
    const at::Tensor raw = matrixOf(targets.numbers, targets.width);
    held.targetMean = raw.mean(0);
    const at::Tensor centred = raw - held.targetMean;
    const at::Tensor alongAxes = held.axes.t().mm(held.inputs.t().mm(centred));
    const at::Tensor explained = alongAxes.square().sum(1);
    const auto total = centred.square().sum().item<double>();
    const auto cases = static_cast<double>(targets.size());

    double bestPenalty = 0;
    double leastError = std::numeric_limits<double>::infinity();
    for (const double perCase : {1e-3, 1e-2, 1e-1, 1.0, 10.0, 100.0}) {
        const at::Tensor damped = held.variances + perCase * cases;
        const double residual =
            total - (explained * (2 / damped - held.variances / damped.square())).sum().item<double>();
        const double freedom = std::max(1e-6, cases - 1 - (held.variances / damped).sum().item<double>());
        if (const double error = residual / (freedom * freedom); error <= leastError) {
            leastError = error;
            bestPenalty = perCase * cases;
        }
    }
    held.weights = held.axes.mm(alongAxes / (held.variances + bestPenalty).unsqueeze(1));
}

std::vector<std::size_t> Ridge::nearest(const Vectors& inputs, const Vectors& candidates) const {
    const at::Tensor read = tensors_->standardised(inputs).mm(tensors_->weights) + tensors_->targetMean;
    const at::Tensor points = matrixOf(candidates.numbers, candidates.width);
    const at::Tensor best = (2 * read.mm(points.t()) - points.square().sum(1)).argmax(1);
    return {best.const_data_ptr<std::int64_t>(), best.const_data_ptr<std::int64_t>() + best.numel()};
}

std::vector<float> Ridge::stepFor(std::span<const float> change) const {
    const at::Tensor wanted = matrixOf(change, change.size()).flatten();
    const at::Tensor direction = tensors_->weights.mv(wanted);
    const auto readPerStep = direction.square().sum().item<double>();
    const double steps = readPerStep > 1e-12 ? wanted.square().sum().item<double>() / readPerStep : 0;
    const at::Tensor step = (direction * steps * tensors_->deviation).to(at::kFloat);
    return {step.const_data_ptr<float>(), step.const_data_ptr<float>() + step.numel()};
}

} // namespace statelens
