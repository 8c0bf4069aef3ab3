#pragma once

#include "studies/study_report.h"

#include <map>

namespace statelens {

struct CorpusEntry {
    std::string id;
    std::string name;
    std::filesystem::path file;   ///< in the native format
    std::filesystem::path source; ///< where it was imported from; empty if it was generated
    std::string format;           ///< of the source
    std::string fingerprint;      ///< empty for a study's test data, which cannot be removed on its own
    Warnings warnings;
    std::uint64_t sourceStamp = 0; ///< when it was imported

    /// False too if the source is gone.
    bool hasSourceChanged() const;
};

/// A run as it was asked for. It is stored before training starts, so that a waiting run survives closing.
struct RunPlan {
    std::string name;
    std::string trainCorpus; ///< ids
    std::string devCorpus;
    TrainingSettings settings;

    bool operator==(const RunPlan&) const = default;
};

/// What was last heard of a run or a study that was given to a worker, to Slurm or to a host.
struct Elsewhere {
    std::string place; ///< such as "on gpu-box"; empty if it was not
    bool isActive = false;
    std::string doubt; ///< why the place could not be asked
    bool isOfAnotherAccount = false;
};

struct RunEntry {
    std::string id;
    std::string name;
    RunFolder folder;
    std::string study;      ///< for a stage, the name of the first study that has it
    bool hasWorker = false; ///< a process other than the window has it in its queue
    TrainingSettings settings;
    std::optional<RunRecord> record; ///< absent until training starts
    /// When the weights were last saved; absent before the first time.
    std::optional<std::filesystem::file_time_type> modelSaved;
    /// Likewise for whatever it answers by, which may also be a prompt or imported answers.
    std::optional<std::filesystem::file_time_type> answersSaved;
    std::string trainCorpus; ///< these two are ids, where known
    std::string devCorpus;
    Elsewhere elsewhere;
    StageStatus status;              ///< as its runner has it, if it is elsewhere
    std::uint64_t weightsOnHost = 0; ///< the bytes that there are to fetch
    bool awaitsAgreement = false;    ///< it gives only the answers that it has kept

    bool hasStatus(RunStatus status) const { return record && record->status == status; }
    /// Whether it gives states or text.
    bool canAnswer() const {
        return record && answersSaved && (record->abilities.states || record->abilities.writesText);
    }
};

/// A run or a stage that would send text to a server, if its user agreed.
struct AwaitedAgreement {
    RunFolder run;
    TrainingSettings settings;
};

struct StudyEntry {
    StudyReport report;
    bool hasWorker = false;
    Elsewhere elsewhere;
};

/// What a workspace held at one moment. The look-ups give null for what is not there.
struct Catalogue {
    std::vector<CorpusEntry> corpora;
    std::vector<RunEntry> runs;
    std::vector<StudyEntry> studies;
    std::vector<std::string> problems; ///< why entries were left out
    std::vector<AwaitedAgreement> awaitedAgreements;

    const CorpusEntry* corpus(const std::string& id) const;
    const RunEntry* run(const std::string& id) const;
    const StudyEntry* study(const std::string& name) const;
    /// The plan's own name, or else the first free one of "METHOD-1", "METHOD-2" and so on.
    std::string nameForRun(const RunPlan& plan) const;
};

} // namespace statelens
