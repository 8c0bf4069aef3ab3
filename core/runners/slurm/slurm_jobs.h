#pragma once

#include "runners/slurm/slurm_queue.h"
#include "runners/work_status.h"

namespace statelens {

/// The scripts that submitToSlurm() would submit. Each job array waits for the one before it to end, in any way; a
/// task whose own stage is blocked then ends at once, so a failure stops only its dependants.
std::string previewSlurm(const Work& work, const Launch& launch);

/// Downloads the models, submits the items that are neither done nor under way, and gives the ids of the jobs.
std::vector<std::string> submitToSlurm(const Work& work, const Launch& launch, const Task& task);
void cancelOnSlurm(const Work& work, const Task& task);
/// For work that goes on outside Slurm, so that its old jobs are not held against it.
void forgetEndedSlurmJobs(const Work& work, const Task& task);

/// What the files say, with what Slurm says if the work has jobs: a waiting item with a job is queued, and one whose
/// job has surely ended without a result has failed. `isActive` is left to the caller.
WorkStatus statusWithSlurm(const Work& work, SlurmQueue& queue, const Task& task);

/// Format 1 stored a study's jobs and scripts, but no launch. This gives the launch that they came from, if there are
/// any.
std::optional<Launch> launchOfFormat1(const Work& work);

} // namespace statelens
