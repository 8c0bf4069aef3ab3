#pragma once

#include "workspace/catalogue.h"

namespace statelens {

/// What every page is looking at. Corpora, transcripts and runs are named by their ids.
struct Selection {
    std::string corpus;
    std::string transcript;
    std::size_t step = 0;
    std::string entity;
    std::string run;
    std::string study; ///< a name

    bool operator==(const Selection&) const = default;
};

/// What the window needs to reopen as it was left.
struct WindowState {
    Selection selection;
    std::string page;
    std::string geometry;
    std::vector<std::string> activeJobs; ///< the ids of the runs and studies that were running or waiting
    std::optional<RunPlan> draft;        ///< the training form

    bool operator==(const WindowState&) const = default;
};

} // namespace statelens
