#pragma once

#include "training/train.h"

namespace statelens {

/// Makes the run that the request asks for: it trains one, draws a prompt, or imports answers. It resumes the same
/// request's unfinished run, and returns at once if that has finished. A served one needs agreeToServer() first.
RunRecord makeRun(const TrainingRequest& request, const ModelLocator& locateModel, const Task& task);

/// Throws what makeRun() would of the settings, the data and the folder, without loading a model or writing anything.
void requireMakeable(const TrainingRequest& asked, const Task& task);
/// All the checks of settings that need neither the data nor the hub, those of a prompt's layouts too.
void requirePossibleRun(const TrainingSettings& settings);

} // namespace statelens
