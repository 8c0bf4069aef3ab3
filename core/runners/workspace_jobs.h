#pragma once

#include "runners/job_queue.h"
#include "studies/quick_tour.h"
#include "workspace/textworld_recorder.h"
#include "workspace/workspace.h"

namespace statelens {

/// Starts or resumes a run. The job has the run's id. `lane` is the device that it will use.
Job trainingJob(const Workspace& workspace, const std::string& runId, const std::string& title, std::string lane);
/// The job has the tour's id.
Job quickTourJob(const Workspace& workspace, const QuickTourOptions& options, std::string lane);
inline const std::string textWorldJobId = "textworld";
/// Records games into a new corpus, split by game, and leaves its id in `corpusId`.
Job textWorldJob(const Workspace& workspace, const RecordingOptions& options, bool installs,
                 std::shared_ptr<std::string> corpusId);

/// Writes every metric that applies to the workspace's evaluation file. It works beside training.
Job evaluationJob(const RunEntry& run, const CorpusEntry& corpus);
std::string evaluationJobId(const std::string& runId, const std::string& corpusId);

} // namespace statelens
