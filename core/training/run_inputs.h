#pragma once

#include "training/training_data.h"

#include <optional>

namespace statelens {

/// A record holds whole paths, and the workspace around the run may have moved since. This finds such a path again.
std::filesystem::path foundNear(const RunFolder& run, const std::filesystem::path& path);
/// Reads the data that the record names. Nothing if that is gone, or no longer has the record's fingerprint.
std::optional<TrainingData> recoverTrainingData(const RunFolder& run, const RunRecord& record, const Task& task);

} // namespace statelens
