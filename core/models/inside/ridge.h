#pragma once

#include "models/inside/vectors.h"

#include <memory>

namespace statelens {

/// Linear maps from one set of vectors to targets, by ridge regression on the processor. The inputs are standardised
/// and factorised once, so a further map, such as a control's, costs little. Each map's penalty is chosen by
/// generalised cross-validation, so nothing is tuned on the cases that it is tested on.
class Ridge {
public:
    /// There must be at least one input.
    explicit Ridge(const Vectors& inputs);
    ~Ridge();
    Ridge(const Ridge&) = delete;
    Ridge& operator=(const Ridge&) = delete;

    /// Fits the map, which replaces the last one. There is a target for each input.
    void fit(const Vectors& targets);
    /// For each of the inputs, the candidate that is nearest to what the map makes of it.
    std::vector<std::size_t> nearest(const Vectors& inputs, const Vectors& candidates) const;
    /// The step along the map's own direction for this change of a target, that is just long enough for the map to read
    /// the change. It is all zeros if the map cannot read it.
    std::vector<float> stepFor(std::span<const float> change) const;

private:
    struct Tensors;
    std::unique_ptr<Tensors> tensors_;
};

} // namespace statelens
