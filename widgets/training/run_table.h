#pragma once

#include "widgets/parts/rows_view.h"
#include "workspace/run_scores.h"

namespace statelens {

struct ListedRun {
    const RunEntry* run = nullptr;
    std::string status;
    std::optional<std::size_t> series; ///< once it has been shown
};

/// A row for each run: its status, whatever has been measured of any of them, and the settings in which they differ.
Rows tableOfRuns(const std::vector<ListedRun>& runs, const std::map<std::string, RunScores>& scores,
                 const Catalogue& catalogue);

} // namespace statelens
