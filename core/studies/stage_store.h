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
    std::filesystem::path metric(const StudyPlan& plan, const std::string& key, const std::string& name) const;
    std::filesystem::path data(const std::string& hash) const { return data_ / (hash + ".jsonl"); }

    /// `write` false only works the names out.
    StudyFiles addData(const StudyData& data, std::int64_t testExamples, bool write) const;

    /// In the order of the plan's stages. A stage whose weights were removed waits again if something needs them.
    std::vector<StageStatus> statuses(const StudyPlan& plan) const;
    std::vector<std::string> missingMetrics(const StudyPlan& plan, const StagePlan& stage) const;

    void recordFailure(const std::string& key, const std::string& message) const;
    /// So that the failed stages are tried again.
    void clearFailures(const StudyPlan& plan) const;
    /// Removes the weights that none of the plans keeps or still needs.
    void prune(const std::vector<StudyPlan>& plans) const;

private:
    std::filesystem::path stages_;
    std::filesystem::path data_;
};

} // namespace statelens
