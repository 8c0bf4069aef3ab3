#pragma once

#include "models/model.h"
#include "support/task.h"

#include <optional>

namespace statelens {

/// One summand of the objective: `weight` times the mean loss over the batch's tokens of this term.
struct LossTerm {
    DecoderRole decoder = DecoderRole::Main;
    double weight = 1;
    TokenIds bannedWhenMeasuring;
};

struct Target {
    std::size_t term = 0;
    TokenIds labels;
    /// Scales its gradient, and not the loss that is reported. A negative one makes the target less likely.
    float weight = 1;
};

/// For a linear probe: which candidate of a set describes the entity at these places of the source.
struct ProbeQuestion {
    std::vector<std::int64_t> tokens;
    std::size_t candidateSet = 0;
    std::size_t answer = 0;
    /// If it is not empty, it is read after the source, and its tokens stand for the entity instead.
    TokenIds cue;
};

/// A source is read once for all of its targets.
struct TrainingExample {
    TokenIds source;
    std::vector<Target> targets;
    std::vector<ProbeQuestion> questions;
};

struct TermLoss {
    double sum = 0;
    std::int64_t tokens = 0;

    double mean() const { return sum / static_cast<double>(tokens); }
};

struct LearnerOptions {
    std::vector<LossTerm> terms;
    /// A frozen encoder runs without dropout, and its encodings are kept up to `encodingCacheBytes`. A decoder-only
    /// model is frozen whole, and keeps nothing.
    bool freezeEncoder = false;
    std::uint64_t encodingCacheBytes = 0;
    std::optional<double> dropout; ///< replaces all of the model's own rates
    double weightDecay = 0;
    double clipNorm = 0;    ///< 0 does not clip
    std::size_t pieces = 1; ///< a batch is run in this many parts, whose gradients add up to the whole batch's
};

/// What the training loop drives.
class Trainee {
public:
    virtual ~Trainee() = default;

    /// One optimiser step, which does not wait for a GPU. `random` draws the dropout masks. A stop throws Cancelled
    /// and leaves the weights as they were.
    virtual void step(std::span<const TrainingExample> batch, double learningRate, Random random, const Task& task) = 0;
    /// Each term's loss over the steps since the last call.
    virtual std::vector<TermLoss> takeLosses() = 0;
    /// Each term's loss without dropout or learning.
    virtual std::vector<TermLoss> measure(std::span<const TrainingExample> batch, std::stop_token stop) = 0;

    /// The trained weights and the optimiser's state, by name, with the caller's note, in one file.
    virtual void saveCheckpoint(const std::filesystem::path& file, const std::string& note) const = 0;
    /// A damaged one is a FileError, and changes nothing.
    virtual void loadCheckpoint(const std::filesystem::path& file) = 0;
};

std::string checkpointNote(const std::filesystem::path& file);

/// Trains a model with AdamW. Only the decoders that the terms name, and the encoder unless frozen, change; or where
/// the model has an adapter, that. When memory runs out, it uses more pieces and gives a notice.
class Learner final : public Trainee {
public:
    Learner(Model& model, LearnerOptions options);
    ~Learner() override;

    void step(std::span<const TrainingExample> batch, double learningRate, Random random, const Task& task) override;
    std::vector<TermLoss> takeLosses() override;
    std::vector<TermLoss> measure(std::span<const TrainingExample> batch, std::stop_token stop = {}) override;
    void saveCheckpoint(const std::filesystem::path& file, const std::string& note) const override;
    void loadCheckpoint(const std::filesystem::path& file) override;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

} // namespace statelens
