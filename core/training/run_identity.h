#pragma once

#include "training/training_data.h"

#include <optional>

// A folder holds one run. These tell whether it is the one that a request asks for.

namespace statelens {

/// A run that has begun goes on by the rules that it began with.
TrainingRequest withEditionOfItsRun(TrainingRequest request);
/// What is known of a run before its model is loaded.
RunRecord recordFor(const TrainingRequest& request, const TrainingData& data);
/// The record of the wanted run if the folder has it finished. Throws if the folder holds anything else.
std::optional<RunRecord> findFinished(const RunFolder& run, const RunRecord& wanted);

} // namespace statelens
