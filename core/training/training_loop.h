#pragma once

#include "training/language_model.h"
#include "training/schedule.h"
#include "training/training_batches.h"

#include <chrono>

namespace statelens {

/// A Learner, or for that method a LinearProbe.
std::unique_ptr<Trainee> makeTrainee(const TrainingSettings& settings, const TrainingBatches& batches, Model& model);

/// Gives the model of p(T′ | S, T) that latent supervision scores with, training it if need be.
using ScorerSource = std::function<LanguageModel(const Task&)>;

/// The one loop that trains every method. Its arguments must outlive it.
class TrainingLoop {
public:
    TrainingLoop(const TrainingSettings& settings, const TrainingData& data, LanguageModel& language, RunFolder run,
                 ScorerSource scorer);

    /// Goes on from the run's checkpoint, if it has one, and returns why it ended. A stop saves a checkpoint and throws
    /// Cancelled. The notices are logged with the run.
    std::string run(const std::vector<std::string>& notices, const Task& task);

    std::int64_t step() const { return position_.step; }
    std::int64_t savedStep() const { return position_.savedStep; }

private:
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;

    /// With the learner's state, all that a resumed run needs.
    struct Position {
        std::int64_t step = 0;
        std::int64_t measuredStep = 0;
        std::int64_t savedStep = 0; ///< of the weights in the model folder
        std::optional<double> bestLoss;
        std::int64_t measuresSinceBest = 0;
        std::vector<TermLoss> unlogged;
    };

    std::string trainToEnd(const Task& task);
    void startRound(std::int64_t round, const Task& task);
    void takeStep(const Task& task);
    /// The step's examples with any judged samples, and by term the count of those that were rejected.
    std::pair<std::vector<TrainingExample>, std::vector<TermLoss>> nextBatch(const Task& task);
    void collectLosses();
    /// Of the dev examples from `first` on.
    std::vector<TermLoss> devLosses(std::span<const TrainingExample> examples, std::size_t first, const Task& task);
    void measureDev(const Task& task);
    std::map<std::string, double> meansOf(const std::vector<TermLoss>& losses) const;
    double selectionLoss(const std::map<std::string, double>& means) const;
    double secondsLeft() const;
    void saveModel();
    void saveCheckpoint();
    /// From the latest checkpoint that is whole. Gives a notice for each that is not.
    std::vector<std::string> resume();
    void loadCheckpoint(const std::filesystem::path& file);

    const TrainingSettings& settings_;
    const TrainingData& data_;
    LanguageModel& language_;
    RunFolder run_;
    TrainingBatches batches_;
    Schedule schedule_;
    std::unique_ptr<Trainee> learner_;
    ScorerSource scorer_;
    std::int64_t round_ = 0; ///< whose imputed states the batches have
    std::vector<std::vector<TrainingExample>> devBatches_;
    Position position_;
    std::string latestLosses_;
    std::int64_t firstStep_ = 0;
    Clock::time_point started_;
    Clock::time_point checkpointed_;
    /// Training the scorer and imputing can take longer than all steps together, and say nothing about a step's time.
    Seconds outsideSteps_{0};
    Seconds lastImputation_{0};
};

} // namespace statelens
