#pragma once

#include "command.h"
#include "runners/runner.h"

namespace statelens::cli {

/// The options that say where and how work runs.
struct LaunchChoice {
    std::string on; ///< empty for where the work ran last
    Launch given;
    bool waits = false;
    bool leaves = false;

    Option jobsOption();
    std::vector<Option> hostOptions();
    /// --on, and the groups of options for a host and for Slurm.
    void addPlaceOptions(Command& command);

    /// Sets this process's threads.
    void applyEffort() const;
    /// What was given. What was not is taken from `stored`, if that is in the same place or no place was given.
    Launch resolve(const std::optional<Launch>& stored) const;
};

/// Submits the work, and follows it to its end where that was asked for or is usual. It gives whether the work has
/// finished, and throws an Error if it ended in any other way.
bool launchWork(const Work& work, const LaunchChoice& choice, const Task& task);

/// Asks the work's runner, unless there can be nothing new. What keeps that from answering is told as a notice.
WorkStatus currentStatus(const Work& work, const Task& task);
/// The fields "on", "host", "worker" and "doubt" of a status in JSON.
Json whereaboutsOf(const Work& work, const WorkStatus& status);

StudyReport reportOf(const Work& study, const WorkStatus& status);
void printResults(const StudyReport& report);

} // namespace statelens::cli
