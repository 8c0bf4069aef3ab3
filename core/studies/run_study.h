#pragma once

#include "studies/stage_store.h"
#include "training/train.h"

namespace statelens {

/// Where stages are run, and with what.
struct StageRunner {
    StageStore store;
    std::string device = "auto";
    ModelLocator locateModel;
    std::function<void()> afterStage; ///< may be empty
};

enum class StageOutcome { Done, Failed, NotTaken };

/// Trains the stage, or resumes it, unless it is trained, and then makes the measurements that it lacks.
/// It is not taken if another thread or process has it, or if it is
/// not ready. A failure is recorded with the stage and given as a notice. A stop throws Cancelled.
StageOutcome runStage(const StageRunner& runner, const StudyPlan& plan, const StagePlan& stage, const Task& task);

/// For a job that starts after those of the stages that it needs have ended. NFS can hide another node's files for a
/// minute, so this waits up to 90 s for their results, and then records that they have failed.
void awaitNeededStages(const StageStore& store, const StudyPlan& plan, const StagePlan& stage, const Task& task);

/// Runs ready stages until none can follow, waiting for those that others are running. Several threads and processes
/// may work on one study. Throws an Error at the end if stages have failed.
void workOnStudy(const StageRunner& runner, const StudyPlan& plan, const Task& outer);

} // namespace statelens
