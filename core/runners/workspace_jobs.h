#pragma once

#include "runners/job_queue.h"
#include "runners/launch.h"
#include "workspace/textworld_recorder.h"
#include "workspace/workspace.h"

namespace statelens {

/// Starts or resumes a run. The job has the run's id. `lane` is the device that it will use.
Job trainingJob(const Workspace& workspace, const std::string& runId, const std::string& title, std::string lane);
/// One job for each device, which share the study's stages. The first has the study's id. Each runs
/// `stagesAtOnce` stages side by side.
std::vector<Job> studyJobs(const Workspace& workspace, const std::string& name, const std::vector<std::string>& devices,
                           std::int64_t stagesAtOnce = 1);

/// The workspace's catalogue, with what runners last heard of its runs and studies. It reads only files.
Catalogue liveCatalogue(const Workspace& workspace);

/// These two talk to the runner of a run or a study, given by its id, which can take as long as a host needs to answer.
Job submissionJob(const Workspace& workspace, const std::string& id, const std::string& title, const Launch& launch);
Job cancellationJob(const Workspace& workspace, const std::string& id, const std::string& title);
inline std::string submissionJobId(const std::string& id) {
    return "submissions/" + id;
}

/// Brings weights from their host, for the run or the study with this id.
Job fetchingJob(const std::string& id, const std::string& title, std::vector<RunFolder> runs);
inline std::string fetchingJobId(const std::string& id) {
    return "fetches/" + id;
}

inline const std::string textWorldJobId = "textworld";
/// Records games into a new corpus, split by game, and leaves its id in `corpusId`.
Job textWorldJob(const Workspace& workspace, const RecordingOptions& options, bool installs,
                 std::shared_ptr<std::string> corpusId);

/// Writes every metric that applies to the workspace's evaluation file. It works beside training.
/// `isLoose` matches its states loosely, whatever its own way is.
Job evaluationJob(const RunEntry& run, const CorpusEntry& corpus, bool isLoose = false);
std::string evaluationJobId(const std::string& runId, const std::string& corpusId);
/// Writes the run's survey of a split to the workspace's file for it, whose path is also the job's id.
Job surveyJob(const RunEntry& run, const std::string& corpusId, std::shared_ptr<const Corpus> corpus,
              const std::string& split);

/// Surveys the study's test data with each of its models that can answer, unless that is stored. Gives their number.
std::size_t surveyStudy(const Workspace& workspace, const StudyPlan& plan, const std::string& device, const Task& task);

} // namespace statelens
