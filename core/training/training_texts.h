#pragma once

#include "corpus/splits.h"
#include "training/training_data.h"

namespace statelens {

/// The texts that a run and its parents were trained on.
struct TrainingTexts {
    TextHashes hashes;
    /// False if a run of format 1 is among them, and its training data is no longer where it was.
    bool isComplete = true;
};

TrainingTexts trainingTextsOf(const RunFolder& run, const Task& task);
/// Those that a new run will have.
TrainingTexts textsFor(const TrainingSettings& settings, const TrainingData& data, const Task& task);
void writeTrainingTexts(const RunFolder& run, const TrainingTexts& texts);

} // namespace statelens
