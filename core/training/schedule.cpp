#include "training/schedule.h"

#include <cmath>
#include <numbers>

namespace statelens {
namespace {

std::int64_t totalStepsOf(const TrainingSettings& settings, std::int64_t stepsPerEpoch) {
    constexpr std::int64_t automaticExamples = 400'000;
    constexpr std::int64_t mostAutomaticEpochs = 100;
    if (settings.maxSteps > 0) {
        return settings.maxSteps;
    }
    if (methodNamed(settings.method).imputesStates) {
        return settings.rounds * settings.roundEpochs * stepsPerEpoch;
    }
    if (settings.epochs > 0) {
        return settings.epochs * stepsPerEpoch;
    }
    return std::clamp<std::int64_t>(automaticExamples / (settings.batchSize * settings.accumulation), 1,
                                    mostAutomaticEpochs * stepsPerEpoch);
}

/// As in Li et al., a small data set gets more patience, because its epochs are short and noisy.
std::int64_t patienceFor(std::int64_t examples) {
    if (examples < 1000) {
        return examples < 100 ? 20 : 15;
    }
    return examples < 5000 ? 10 : 5;
}

} // namespace

Schedule::Schedule(const TrainingSettings& settings, std::int64_t examples, std::int64_t stepsPerEpoch)
    : totalSteps(totalStepsOf(settings, stepsPerEpoch)),
      evalEvery(settings.evalEvery > 0 ? settings.evalEvery : std::max(stepsPerEpoch, totalSteps / 100)),
      roundSteps((totalSteps + settings.rounds - 1) / settings.rounds),
      patience(settings.patience < 0 ? patienceFor(examples) : settings.patience),
      warmupSteps_(std::llround(settings.warmup * static_cast<double>(totalSteps))),
      highestRate_(settings.learningRate), shape_(settings.schedule) {}

double Schedule::learningRate(std::int64_t step) const {
    if (step < warmupSteps_) {
        return highestRate_ * static_cast<double>(step + 1) / static_cast<double>(warmupSteps_);
    }
    const double done = static_cast<double>(step - warmupSteps_) / static_cast<double>(totalSteps - warmupSteps_);
    if (shape_ == "cosine") {
        return highestRate_ * (1 + std::cos(std::numbers::pi * done)) / 2;
    }
    return shape_ == "linear" ? highestRate_ * (1 - done) : highestRate_;
}

double Schedule::secondsLeft(std::int64_t step, double secondsOfStep, double secondsOfImputation) const {
    const std::int64_t laterRounds = (totalSteps - 1) / roundSteps - (step - 1) / roundSteps;
    return static_cast<double>(totalSteps - step) * secondsOfStep +
           static_cast<double>(laterRounds) * secondsOfImputation;
}

} // namespace statelens
