#pragma once

#include "studies/study_data.h"
#include "training/run_folder.h"

namespace statelens {

enum class StageState { Waiting, Queued, Running, Failed, Blocked, Done };
std::string_view nameOf(StageState state);

struct StageStatus {
    StageState state = StageState::Waiting;
    std::string message;  ///< why it failed, or which failure blocks it
    bool isReady = false; ///< it is waiting, and all that it needs is done
};

/// The file that says why a stage or a run failed. Reading a damaged one gives what is wrong with it.
void writeFailure(const std::filesystem::path& file, const std::string& message);
std::string readFailure(const std::filesystem::path& file);

/// Stages by their keys and transcripts by their hashes, shared by all studies of a workspace and by whatever runs
/// them.
class StageStore {
public:
    StageStore(std::filesystem::path stages, std::filesystem::path data)
        : stages_(std::move(stages)), data_(std::move(data)) {}

    std::filesystem::path folder(const std::string& key) const { return stages_ / key; }
    RunFolder run(const std::string& key) const { return RunFolder(folder(key) / "run"); }
    std::vector<RunFolder> runs(const StudyPlan& plan) const;
    /// Held by whoever works on the stage, so that it is free again when they die.
    std::filesystem::path lock(const std::string& key) const { return folder(key) / "lock"; }
    std::filesystem::path failure(const std::string& key) const { return folder(key) / "failure.json"; }
    /// Where a measurement of the stage belongs. It is keyed by the metric, the test data, the judge and the
    /// definition.
    std::filesystem::path metric(const StudyPlan& plan, const std::string& key, const std::string& name) const;
    /// That file, if it is there and not cut short. If the stage's weights are gone, an earlier judge's will do.
    std::optional<std::filesystem::path> storedMetric(const StudyPlan& plan, const std::string& key,
                                                      const std::string& name) const;
    std::filesystem::path data(const std::string& hash) const { return data_ / (hash + ".jsonl"); }

    /// The name that transcripts have among the data.
    static std::string hashOf(const Corpus& corpus);
    /// Writes those that are not there, or are no longer what their names say.
    void addData(const StudyData& data) const;
    /// Throws a FileError if the file is no longer what its name says.
    void requireIntact(const std::string& hash) const;
    Corpus readData(const std::string& hash, const Task& task = {}) const;
    /// The plan, with a warning for data that has changed, and for leaks if it was planned without that check.
    StudyPlan withCheckedData(StudyPlan plan) const;

    /// In the order of the plan's stages. A stage whose weights were removed waits again if something needs them.
    std::vector<StageStatus> statuses(const StudyPlan& plan) const;
    std::vector<std::string> missingMetrics(const StudyPlan& plan, const StagePlan& stage) const;

    void recordFailure(const std::string& key, const std::string& message) const;
    /// Forgets failures and removes damaged results, so that both are tried again.
    void clearFailures(const StudyPlan& plan) const;
    /// Removes the weights that none of the plans keeps or still needs.
    void prune(const std::vector<StudyPlan>& plans) const;

private:
    void removeDamaged(const StudyPlan& plan, const StagePlan& stage) const;

    std::filesystem::path stages_;
    std::filesystem::path data_;
};

} // namespace statelens
