#include "models/inside/ridge_probe.h"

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

struct RidgeProbe::Tensors {
    at::Tensor mean;
    at::Tensor deviation;
    at::Tensor axes;      ///< the principal axes of the standardised inputs, [width, axes]
    at::Tensor variances; ///< the sum of squares along each
    at::Tensor alongAxes; ///< the inputs, [cases, axes]

    at::Tensor codes;   ///< less their mean over the cases
    at::Tensor weights; ///< [width, a code's width]
    /// A class's score is a reading times its column, plus its offset.
    at::Tensor discriminants;
    at::Tensor offsets;

    at::Tensor standardised(const Vectors& vectors) const {
        return (matrixOf(vectors.numbers, vectors.width) - mean) / deviation;
    }

    /// `products` are those of the axes' coordinates with the targets.
    double bestPenalty(const at::Tensor& products, double targetSquares) const {
        const at::Tensor explained = products.square().sum(1);
        const auto cases = static_cast<double>(alongAxes.size(0));
        double best = 0;
        double leastError = std::numeric_limits<double>::infinity();
        for (const double perCase : {1e-3, 1e-2, 1e-1, 1.0, 10.0}) {
            const at::Tensor damped = variances + perCase * cases;
            const double residual =
                targetSquares - (explained * (2 / damped - variances / damped.square())).sum().item<double>();
            const double freedom = std::max(1e-6, cases - 1 - (variances / damped).sum().item<double>());
            if (const double error = residual / (freedom * freedom); error <= leastError) {
                leastError = error;
                best = perCase * cases;
            }
        }
        return best;
    }

    /// A class's readings are taken to scatter alike around a linear function of its code, so even a class without
    /// cases has a place.
    void discriminate(const at::Tensor& readings, const at::Tensor& targets, const at::Tensor& counts) {
        constexpr double shrinkage = 0.05;
        const at::Tensor identity = at::eye(codes.size(1), codes.options());
        const at::Tensor response = at::linalg_solve(targets.t().mm(targets) + identity, targets.t().mm(readings));
        const at::Tensor errors = readings - targets.mm(response);
        const at::Tensor scatter = errors.t().mm(errors) / readings.size(0);
        const at::Tensor floor = shrinkage * scatter.diagonal().mean() + 1e-6 * readings.square().mean() + 1e-30;
        const at::Tensor centres = codes.mm(response);
        discriminants = at::linalg_solve(scatter + floor * identity, centres.t());
        offsets = (counts + 0.5).log() - (centres * discriminants.t()).sum(1) / 2;
    }
};

RidgeProbe::RidgeProbe(const Vectors& inputs) : tensors_(std::make_unique<Tensors>()) {
    Tensors& held = *tensors_;
    const at::Tensor raw = matrixOf(inputs.numbers, inputs.width);
    if (!raw.isfinite().all().item<bool>()) {
        throw Error("the model's activations are not all numbers, so its weights are damaged");
    }
    held.mean = raw.mean(0);
    // A number that differs only by rounding must not be blown up into a signal.
    const at::Tensor leastDeviation = raw.square().mean().sqrt() * 1e-3 + 1e-12;
    held.deviation = at::maximum((raw - held.mean).square().mean(0).sqrt(), leastDeviation);
    const at::Tensor scaled = held.standardised(inputs);
    // The smaller of the two Gram matrices has the same eigenvalues, and is quicker to factorise.
    const bool isTall = inputs.size() >= inputs.width;
    const auto [values, vectors] = at::linalg_eigh(isTall ? scaled.t().mm(scaled) : scaled.mm(scaled.t()));
    held.variances = values.clamp_min(1e-9);
    held.axes = isTall ? vectors : scaled.t().mm(vectors) / held.variances.sqrt();
    held.alongAxes = scaled.mm(held.axes);
}

RidgeProbe::~RidgeProbe() = default;

void RidgeProbe::fit(std::span<const std::size_t> classes, const Vectors& codes) {
    Tensors& held = *tensors_;
    const at::Tensor places = at::tensor(std::vector<std::int64_t>(classes.begin(), classes.end()));
    const at::Tensor raw = matrixOf(codes.numbers, codes.width);
    held.codes = raw - raw.index_select(0, places).mean(0);
    const at::Tensor targets = held.codes.index_select(0, places);
    const at::Tensor products = held.alongAxes.t().mm(targets);
    const at::Tensor damped = held.variances + held.bestPenalty(products, targets.square().sum().item<double>());
    const at::Tensor coefficients = products / damped.unsqueeze(1);
    held.weights = held.axes.mm(coefficients);

    // A case's reading by a probe that has not seen it follows from its leverage. The fitted ones would be too good.
    const at::Tensor leverage = (held.alongAxes.square() / damped).sum(1, true);
    const at::Tensor readings = (held.alongAxes.mm(coefficients) - leverage * targets) / (1 - leverage);
    held.discriminate(readings, targets, at::bincount(places, {}, raw.size(0)).to(at::kDouble));
}

std::vector<std::size_t> RidgeProbe::classify(const Vectors& inputs) const {
    const Tensors& held = *tensors_;
    const at::Tensor best =
        (held.standardised(inputs).mm(held.weights).mm(held.discriminants) + held.offsets).argmax(1);
    return {best.const_data_ptr<std::int64_t>(), best.const_data_ptr<std::int64_t>() + best.numel()};
}

std::vector<float> RidgeProbe::stepBetween(std::size_t from, std::size_t to) const {
    const Tensors& held = *tensors_;
    const at::Tensor wanted = held.codes[static_cast<std::int64_t>(to)] - held.codes[static_cast<std::int64_t>(from)];
    const at::Tensor direction = held.weights.mv(wanted);
    const auto readPerStep = direction.square().sum().item<double>();
    const double steps = readPerStep > 1e-12 ? wanted.square().sum().item<double>() / readPerStep : 0;
    const at::Tensor step = (direction * steps * held.deviation).to(at::kFloat);
    return {step.const_data_ptr<float>(), step.const_data_ptr<float>() + step.numel()};
}

} // namespace statelens
