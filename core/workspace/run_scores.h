#pragma once

#include "workspace/workspace.h"

namespace statelens {

/// What has been measured of a run, for a table of many.
struct RunScores {
    struct Score {
        double value = 0;
        std::optional<Bounds> interval;

        bool operator==(const Score&) const = default;
    };

    std::map<std::string, Score> byMetric;
    std::string data; ///< the name of what they were measured on
    Warnings warnings;
};

/// By the run's id: a stage's figures in its study, and any other run's stored evaluation on its dev data. It reads
/// files, and measures nothing.
std::map<std::string, RunScores> readRunScores(const Workspace& workspace, const Catalogue& catalogue,
                                               const Task& task);

} // namespace statelens
