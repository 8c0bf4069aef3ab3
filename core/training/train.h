#pragma once

#include "formats/formats.h"
#include "support/task.h"
#include "training/run_folder.h"

#include <functional>

namespace statelens {

/// Gives the folder of a pretrained model, downloading it if need be.
using ModelLocator = std::function<std::filesystem::path(const std::string& nameOrFolder, const Task& task)>;

struct TrainingRequest {
    std::filesystem::path train; ///< of a corpus with several splits, "train" is taken
    std::filesystem::path dev;   ///< likewise "dev"; if it holds the same transcripts, a tenth is held out
    std::filesystem::path out;
    TrainingSettings settings;
    ReadOptions reading;
    /// What is known beforehand, such as the records that were skipped when the data was copied.
    Warnings warnings;
};

/// Trains into the run folder, resumes the same request's interrupted run, or returns at once if that has finished.
/// A finished run whose weights are lost is trained again.
/// A stop saves a checkpoint and throws Cancelled. A request that cannot start throws before anything is written.
RunRecord train(const TrainingRequest& asked, const ModelLocator& locateModel, const Task& task);

/// Paths are stored whole, so that the run can be resumed from any working directory.
TrainingRequest withWholePaths(TrainingRequest request);

/// The request that resumes a run.
TrainingRequest requestOf(const RunFolder& run);

} // namespace statelens
