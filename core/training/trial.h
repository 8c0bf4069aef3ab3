#pragma once

#include "training/training_data.h"

namespace statelens {

struct TrialResult {
    double secondsPerStep = 0;
    std::uint64_t modelBytes = 0;
};

/// Times a few steps on the settings' model, and writes nothing.
TrialResult tryTraining(const TrainingSettings& settings, const TrainingData& data, const ModelLocator& locateModel,
                        const Task& task);

/// The most that a run will compute, in training steps. A dev batch counts as a third of one.
double stepsOfWork(const TrainingSettings& settings, const TrainingData& data);

} // namespace statelens
