#pragma once

#include "workspace/workspace.h"

namespace statelens {

/// The files outside its own folder that a run reads.
struct RunInputs {
    std::filesystem::path train;
    std::filesystem::path dev;
    std::string model; ///< as in TrainingSettings
};

/// One run of some work: a stage of a study, or the single run.
struct WorkItem {
    std::string key;
    std::vector<std::string> needs; ///< the keys of the items that come first
    std::filesystem::path folder;   ///< It holds the run, and a stage's metrics.
    RunFolder run;
    RunInputs inputs;
    bool startsFromItem = false; ///< its model is the run of another item
};

/// What a runner is given: a study, or a single run. Runners treat both as a list of items.
class Work {
public:
    /// The plan need not be stored yet, if the work is only to be looked at.
    Work(Workspace workspace, StudyPlan plan);
    /// A run anywhere on the disk, whose request storeRequest() has put into its folder.
    explicit Work(const RunFolder& run);
    /// `id` is "studies/NAME" or "runs/NAME".
    static Work withId(const Workspace& workspace, const std::string& id);
    /// Keeps the request in its run folder for another process to train by. It refuses a folder that holds another run.
    static Work storeRequest(const TrainingRequest& request, const Task& task);

    bool isStudy() const { return plan_.has_value(); }
    /// These two are a study's.
    const Workspace& workspace() const { return workspace_.value(); }
    const StudyPlan& plan() const { return plan_.value(); }
    /// These two are a single run's.
    const RunFolder& run() const { return run_; }
    TrainingRequest request() const;

    /// Where it is kept how the work was launched, and what was last heard of it.
    std::filesystem::path launchFolder() const;
    /// Where a process that does the work holds its lock.
    std::filesystem::path workerFolder() const;
    bool hasWorker() const;
    /// How the command `work` is told of it.
    std::vector<std::string> arguments() const;

    /// Each after those that it needs.
    std::vector<WorkItem> items() const;
    /// In the order of the items.
    std::vector<TrainingSettings> settings() const;
    /// What the files here say, in the order of the items.
    std::vector<StageStatus> statuses() const;
    void recordFailure(const std::string& key, const std::string& message) const;
    void clearFailure(const std::string& key) const;
    /// So that what has failed is tried again.
    void clearFailures() const;

private:
    std::filesystem::path failureFile(const std::string& key) const;
    StageStatus statusOfRun() const;

    std::optional<Workspace> workspace_;
    std::optional<StudyPlan> plan_;
    RunFolder run_{{}};
    std::string id_; ///< in the workspace
};

/// A request as Work::storeRequest() keeps it, without the run folder.
Json toJson(const TrainingRequest& request);

} // namespace statelens
