#pragma once

#include "training/training_data.h"

namespace statelens {

/// What makeRun() does for a method that prompts.
RunRecord makePromptedRun(const TrainingRequest& request, const ModelLocator& locateModel, const Task& task);

} // namespace statelens
