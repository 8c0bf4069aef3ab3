#pragma once

#include "runners/launch.h"
#include "runners/workspace_jobs.h"

#include <QObject>

namespace statelens {

class Session;

/// Makes a study and reads its data, on a background thread.
using StudySource = std::function<std::pair<StudySpec, StudyData>(const Task&)>;

/// Starts, resumes, stops and removes runs and studies, wherever they run.
class Launcher : public QObject {
public:
    /// `tourScale` is as in QuickTourOptions.
    Launcher(Session& session, double tourScale);

    /// A run that trains nothing is shown as soon as it is made.
    void startRun(const RunPlan& plan, const Launch& launch = {});
    /// These two offer a run on the selected corpus.
    void offerTraining();
    void offerPrompting();
    /// Offers a run with the same settings and data. A study's run brings its data into the workspace for that.
    void offerCopy(const RunEntry& run);
    /// Makes a run of answers about the selected corpus.
    void importAnswers(const QString& path);
    void agreeToServers(std::vector<AwaitedAgreement> agreed);
    void renameRun(const std::string& id, const std::string& name);
    void removeRun(const std::string& id);

    void startStudy(StudySource source, const Launch& launch);
    void startTour();
    void removeStudy(const std::string& name);

    /// Starts a run or a study, by its id, or resumes it where it was last started. What has failed is tried again.
    void startWork(const std::string& id, const std::optional<Launch>& chosen = {});
    /// Wherever the run or the study is being worked on.
    void stopWork(const std::string& id);
    /// Brings a run's weights from its host. `then` is called once the catalogue shows them.
    void fetchWeights(const std::string& runId, std::function<void()> then = {});
    /// The ids of the active jobs that a detached worker could take over.
    std::vector<std::string> resumableJobs() const;

private:
    /// Those that were under way when the workspace was last closed.
    void resumeJobs();
    void showNewRun(const std::string& id, const std::string& pageAtStart);
    void queueHere(const std::string& id, const Launch& launch);
    void noteEnd(const JobStatus& job);
    std::string titleOf(const std::string& id) const;
    std::string laneOf(const std::string& device) const;

    Session& session_;
    double tourScale_;
    std::map<std::string, std::function<void()>> afterJobs_; ///< by the id of the job that is to finish
};

} // namespace statelens
