#pragma once

#include "runners/slurm_script.h"
#include "workspace/workspace.h"

namespace statelens {

/// The scripts that submitToSlurm() would submit. Each job array waits for the one before it to end, in any way; a
/// task whose own stage is blocked then ends at once, so a failure stops only its dependants.
std::string previewSlurm(const Workspace& workspace, const StudyPlan& plan, const SlurmOptions& options);

/// Submits the stages that are neither done nor under way, and gives the ids of the jobs. It does not wait for them.
std::vector<std::string> submitToSlurm(const Workspace& workspace, const StudyPlan& plan, const SlurmOptions& options);
void cancelOnSlurm(const Workspace& workspace, const std::string& study);

bool hasSlurmJobs(const Workspace& workspace, const std::string& study);
/// The stages' statuses with what Slurm says of them: a waiting stage with a job is queued, and one whose job has ended
/// without a result has failed.
std::vector<StageStatus> statusesWithSlurm(const Workspace& workspace, const StudyPlan& plan);

} // namespace statelens
