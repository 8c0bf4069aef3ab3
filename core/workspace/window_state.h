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
    std::string study;                  ///< a name
    std::string split;                  ///< empty for the whole corpus
    std::vector<std::string> shownRuns; ///< those that stand side by side, as A, B and so on

    bool operator==(const Selection&) const = default;
};

/// What the window needs to reopen as it was left.
struct WindowState {
    Selection selection;
    std::string page;
    std::string geometry;
    std::vector<std::string> activeJobs; ///< the ids of the runs and studies that were running or waiting
    std::string owner;                   ///< tells the user, machine and folder for which those jobs resume unasked
    std::optional<RunPlan> draft;        ///< the training form

    std::map<std::string, std::string> layout;     ///< of splitters and tabs, by their names
    std::map<std::string, std::size_t> runColours; ///< by id, from when the run was first shown

    bool operator==(const WindowState&) const = default;
};

} // namespace statelens
