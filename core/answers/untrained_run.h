#pragma once

#include "training/training_data.h"

namespace statelens {

/// Takes the folder for a run that trains nothing, and lets `write` put into it what the run answers by. The record,
/// which `write` may add to, gets the baselines of the data and tells how that ended.
RunRecord storeUntrainedRun(const RunFolder& run, RunRecord record, const TrainingData& data, const Task& task,
                            const std::function<void(RunRecord&)>& write);

} // namespace statelens
