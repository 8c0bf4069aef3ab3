#pragma once

#include "answers/predictor.h"
#include "workspace/catalogue.h"

#include <list>
#include <mutex>

namespace statelens {

struct ScoredSample {
    Sample sample;
    std::vector<ScoredToken> tokens;
};

/// Keeps the models that were used last, and asks them about single transcripts. Threads take turns.
class ModelCache {
public:
    /// For steps `first` up to `end`.
    StateAnswers states(const RunEntry& run, const Transcript& transcript, std::size_t first, std::size_t end,
                        const Task& task);
    std::vector<Sample> samples(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                const SamplingOptions& options, const Task& task);
    /// Adds each token's probability as the sentence that follows the step.
    std::vector<ScoredSample> scored(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                     std::vector<Sample> samples, const Task& task);

    /// It is empty unless the run is prompted.
    std::vector<ShownPrompt> prompts(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                     const Task& task);

    /// The first step at which the run gets an entity wrong, among those that the metrics count, and that entity.
    std::optional<std::pair<std::size_t, std::string>> firstError(const RunEntry& run, const Transcript& transcript,
                                                                  const Task& task);

    template <typename Ask>
    auto with(const RunEntry& run, const Ask& ask) {
        const std::lock_guard lock(mutex_);
        return ask(predictorOf(run));
    }

private:
    struct Loaded {
        std::string id;
        std::optional<std::filesystem::file_time_type> saved;
        std::unique_ptr<Predictor> predictor;
    };

    const Predictor& predictorOf(const RunEntry& run);

    std::mutex mutex_;
    SharedWeights frozenWeights_;
    std::list<Loaded> loaded_; ///< the last used first
};

} // namespace statelens
