#pragma once

#include "support/task.h"

#include <filesystem>

namespace statelens {

struct QuickTourOptions {
    std::int64_t seed = 1;
    std::string device = "auto";
    /// Multiplies the amounts of data and the training steps. The effects need 1; less shows the mechanics sooner.
    double scale = 1;
};

/// Generates Alchemy transcripts into the folder and runs the tour's study there, skipping what is done and resuming
/// what was stopped. Follow it with readStudyResults(). A stop throws Cancelled.
void runQuickTour(const std::filesystem::path& folder, const QuickTourOptions& options, const Task& task);

} // namespace statelens
