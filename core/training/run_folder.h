#pragma once

#include "corpus/edition.h"
#include "corpus/transcript.h"
#include "models/model.h"
#include "support/warning.h"
#include "training/settings.h"

#include <filesystem>
#include <optional>

namespace statelens {

/// How a model was taught to write states.
struct StateFormat {
    DecoderRole decoder = DecoderRole::Main;
    bool marked = false;
    bool shuffled = false;
    bool linear = false; ///< chosen by a linear probe, and not written at all
};

/// What can be asked of a run's model.
struct Abilities {
    bool writesText = false;
    bool writesStateFirst = false; ///< `ras` at p = 1 never learns a sentence without a state before it
    std::optional<StateFormat> states;
    SourceKind source = SourceKind::Context; ///< what it reads
    /// Of a served or imported run that writes text, why it cannot sample or score sentences; otherwise empty.
    std::string whyNoSamples;
    std::string whyNoScores;
};

/// A run whose process died reads as Stopped.
enum class RunStatus { Running, Stopped, Failed, Finished };

std::string_view nameOf(RunStatus status);

struct DataSource {
    std::filesystem::path path;
    std::string fingerprint; ///< of the transcripts used
    std::size_t examples = 0;
    std::size_t overlongContexts = 0; ///< these keep their end
};

struct RunRecord {
    TrainingSettings settings;
    std::string baseModel;         ///< `tiny` or the pretrained model that this run descends from
    std::string parentFingerprint; ///< of the run that it started from, if any
    std::string domain;
    std::shared_ptr<const World> ownWorld; ///< null where the domain is a built-in one
    DataSource train;
    DataSource dev;
    Abilities abilities;
    std::string device;
    std::string precision;
    std::size_t parameters = 0;
    /// From the training set, for the metrics' baselines.
    State commonestNontrivialState;
    State commonestFacts;
    std::vector<State> probeStates; ///< a linear probe's candidates, where the domain lists none

    /// How many training examples had a state to learn from. Format 1 did not record it.
    std::optional<std::int64_t> annotations;
    /// Of the weights under an adapter or a prompt: their commit on the hub, or their fingerprint.
    std::string baseVersion;
    /// Whether its states are matched loosely with the gold ones, unless another way is asked for.
    bool matchesLoosely = false;
    /// The one split that imported answers are about, if there is one.
    std::string answeredSplit;
    Edition edition = currentEdition;
    Warnings warnings; ///< about its data and settings

    RunStatus status = RunStatus::Running;
    std::string message; ///< why it failed or ended
    std::int64_t steps = 0;
    std::int64_t bestStep = 0; ///< of the weights in the model folder
};

/// With the wording that the run learned. It lives for as long as the record does.
const World& worldOf(const RunRecord& record);

/// The files of a run.
class RunFolder {
public:
    explicit RunFolder(std::filesystem::path path) : path_(std::move(path)) {}

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path model() const { return path_ / "model"; }
    std::filesystem::path events() const { return path_ / "events.jsonl"; }
    std::filesystem::path checkpoint() const { return path_ / "checkpoint.safetensors"; }
    std::filesystem::path earlierCheckpoint() const { return path_ / "checkpoint-before.safetensors"; }
    /// The hashes of the texts that it and its parents were trained on. Runs of format 1 have none.
    std::filesystem::path trainingTexts() const { return path_ / "texts.json"; }
    /// The values that each attribute has in the training data. Runs of format 1 have none.
    std::filesystem::path attributeValues() const { return path_ / "values.json"; }
    /// A prompted run has these in place of weights: its prompt, and what its server has answered.
    std::filesystem::path prompt() const { return path_ / "prompt.json"; }
    std::filesystem::path replies() const { return path_ / "replies.jsonl"; }
    /// An imported run has this.
    std::filesystem::path importedAnswers() const { return path_ / "answers.jsonl"; }
    /// What has been found inside its network.
    std::filesystem::path findings() const { return path_ / "inside"; }
    std::filesystem::path lock() const { return path_ / "lock"; }
    /// How a run that another process or machine trains was started, and what was last heard of it.
    std::filesystem::path launch() const { return path_ / "launch"; }
    /// It is there if the run was trained on a host, and tells where its weights are.
    std::filesystem::path remoteWeights() const { return path_ / "remote.json"; }

    /// Latent supervision's: the states that each round, counted from 1, imputed, and the run that scored them.
    std::filesystem::path round(std::int64_t number) const { return path_ / "rounds" / concat(number, ".json"); }
    RunFolder scorer() const { return RunFolder(path_ / "scorer"); }

    bool exists() const;
    /// False too if its record is missing or damaged.
    bool isFinished() const;
    /// When the weights were last saved, which happens at each best dev loss, or at a stop before there is one.
    std::optional<std::filesystem::file_time_type> modelSaved() const;
    /// When what it answers by was last saved: its weights, its prompt or its imported answers.
    std::optional<std::filesystem::file_time_type> answersSaved() const;
    /// The model folder, or a FileError if it holds none yet.
    std::filesystem::path savedModel() const;
    /// It has finished, and what it answers by is neither whole in its folder nor on a host.
    bool hasLostWeights() const;
    /// Makes such a run an unfinished one, without what was worked out from the lost weights.
    void reopen() const;
    RunRecord read() const;
    void write(const RunRecord& record) const;

private:
    std::filesystem::path recordFile() const { return path_ / "run.json"; }

    std::filesystem::path path_;
};

} // namespace statelens
