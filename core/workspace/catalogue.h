#pragma once

#include "studies/study_results.h"

#include <map>

namespace statelens {

struct CorpusEntry {
    std::string id;
    std::string name;
    std::filesystem::path file;   ///< in the native format
    std::filesystem::path source; ///< where it was imported from; empty if it was generated
    std::string format;           ///< of the source
    std::string fingerprint;      ///< empty for a tour's test data, which cannot be removed on its own
    std::vector<std::string> warnings;
};

/// A run as it was asked for. It is stored before training starts, so that a waiting run survives closing.
struct RunPlan {
    std::string name;
    std::string trainCorpus; ///< ids
    std::string devCorpus;
    TrainingSettings settings;

    bool operator==(const RunPlan&) const = default;
};

struct RunEntry {
    std::string id;
    std::string name;
    RunFolder folder;
    std::optional<std::int64_t> tourSeed; ///< for a stage of a Quick tour
    TrainingSettings settings;
    std::optional<RunRecord> record; ///< absent until training starts
    /// When the weights were last saved; absent before the first time.
    std::optional<std::filesystem::file_time_type> modelSaved;
    std::string devCorpus; ///< the id, where known

    bool hasStatus(RunStatus status) const { return record && record->status == status; }
};

struct TourEntry {
    std::int64_t seed = 1;
    StudyResults results;
    std::string testCorpus;             ///< the id
    std::vector<std::string> stageRuns; ///< the id of each stage's run

    std::size_t stagesDone() const;
    bool isFinished() const { return stagesDone() == results.stages.size(); }
};

/// What a workspace held at one moment. The look-ups give null for what is not there.
struct Catalogue {
    std::vector<CorpusEntry> corpora;
    std::vector<RunEntry> runs;
    std::vector<TourEntry> tours;
    std::vector<std::string> problems; ///< why entries were left out

    const CorpusEntry* corpus(const std::string& id) const;
    const RunEntry* run(const std::string& id) const;
    const TourEntry* tour(std::int64_t seed) const;
};

} // namespace statelens
