#pragma once

#include "models/inside/vectors.h"

#include <memory>

namespace statelens {

/// Linear probes on one set of vectors, fitted on the processor. The vectors are standardised and factorised once, so a
/// further probe, such as a control, costs little.
///
/// A probe is a ridge regression onto the codes of the classes, whose penalty is chosen by generalised
/// cross-validation. Ridge pulls its readings toward the mean, so the nearest code would be a poor choice. Linear
/// discriminant analysis of the readings chooses instead, and falls back on the commonest class where they tell
/// nothing.
class RidgeProbe {
public:
    /// There must be at least one input.
    explicit RidgeProbe(const Vectors& inputs);
    ~RidgeProbe();
    RidgeProbe(const RidgeProbe&) = delete;
    RidgeProbe& operator=(const RidgeProbe&) = delete;

    /// Replaces the last fit. Each input has a class, which is a place among the codes.
    void fit(std::span<const std::size_t> classes, const Vectors& codes);
    /// The likeliest class of each.
    std::vector<std::size_t> classify(const Vectors& inputs) const;
    /// The step along the probe's direction that moves its reading by the difference of two classes' codes. It is all
    /// zeros if the probe has no such direction.
    std::vector<float> stepBetween(std::size_t from, std::size_t to) const;

private:
    struct Tensors;
    std::unique_ptr<Tensors> tensors_;
};

} // namespace statelens
