#pragma once

#include "command.h"
#include "workspace/workspace.h"

namespace statelens::cli {

/// How much of the machine a study takes.
struct Effort {
    std::string device = "auto";
    std::int64_t threads = 0;
    std::int64_t jobs = 1;

    Option jobsOption();
    void apply() const;
};

/// With what Slurm says of its stages.
StudyReport reportOf(const Workspace& workspace, const StudyPlan& plan);
void printResults(const StudyReport& report);

/// Works through the study in this process, trying failed stages again, and prints its results.
void runHere(const Workspace& workspace, const StudyPlan& plan, const Effort& effort, const Task& task);

} // namespace statelens::cli
