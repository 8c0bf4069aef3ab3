#pragma once

#include "runners/work.h"

namespace statelens {

/// How a study's stages are shared out within one process.
struct Lanes {
    std::vector<std::string> devices;
    std::int64_t jobs = 1; ///< stages at once on each device
    int threads = 1;       ///< CPU threads of each stage
};

/// A stage's share of this thread's CPU threads, where `jobs` stages run at once.
int threadsForEachOf(std::int64_t jobs);
/// How many stages of tiny models to run at once on a device. On a processor, one such model gains little from a second
/// core, and two of them gain much.
std::int64_t jobsForTinyModels(const std::string& device);

/// Works on the study until it has ended. The task hears from one lane at a time.
void workInLanes(const Work& study, const Lanes& lanes, const Task& task);

} // namespace statelens
