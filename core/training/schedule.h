#pragma once

#include "training/settings.h"

namespace statelens {

/// A run's length and rhythm, with the settings' automatic values worked out.
struct Schedule {
    Schedule(const TrainingSettings& settings, std::int64_t examples, std::int64_t stepsPerEpoch);

    /// `step` counts from 0.
    double learningRate(std::int64_t step) const;
    /// The time of the steps and the imputations that follow once `step` steps, at least one, are taken.
    double secondsLeft(std::int64_t step, double secondsOfStep, double secondsOfImputation) const;

    std::int64_t totalSteps;
    std::int64_t evalEvery;
    std::int64_t roundSteps; ///< between two imputations
    std::int64_t patience;   ///< 0 never stops

private:
    std::int64_t warmupSteps_;
    double highestRate_;
    std::string shape_;
};

} // namespace statelens
