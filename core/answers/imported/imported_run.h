#pragma once

#include "training/training_data.h"

namespace statelens {

/// The transcripts that the answers are about, which are the request's dev data, whole. The baselines come from the
/// training data's train split, or from all of it where it has none.
TrainingData loadAnsweredData(const TrainingRequest& request, const Task& task);
/// What makeRun() does for imported answers. The settings' model is their file.
RunRecord makeImportedRun(const TrainingRequest& request, const Task& task);

} // namespace statelens
