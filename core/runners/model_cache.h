#pragma once

#include "answers/predictor.h"
#include "workspace/catalogue.h"

#include "answers/decodings/decoding.h"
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
    /// The precision is that of trained runs.
    explicit ModelCache(std::string precision = "auto") : precision_(std::move(precision)) {}

    /// For steps `first` up to `end`.
    StateAnswers states(const RunEntry& run, const Transcript& transcript, std::size_t first, std::size_t end,
                        const Task& task);
    /// `reranker` is needed for that decoding alone.
    std::vector<Sample> samples(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                const SamplingOptions& options, const Task& task, Decoding decoding = Decoding::Plain,
                                const std::optional<RunFolder>& reranker = {});
    /// Adds each token's probability as the sentence that follows the step, and up to `rivals` other tokens.
    std::vector<ScoredSample> scored(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                     std::vector<Sample> samples, std::size_t rivals, const Task& task);

    /// It is empty unless the run is prompted.
    std::vector<ShownPrompt> prompts(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                     const Task& task);

    /// The sentences with their log-probabilities as the one that follows the step, the likeliest first.
    std::vector<std::pair<std::string, double>> ranked(const RunEntry& run, const Transcript& transcript,
                                                       std::size_t step, const std::vector<std::string>& sentences,
                                                       const Task& task);

    template <typename Ask>
    auto with(const RunEntry& run, const Task& task, const Ask& ask) {
        const std::unique_lock turn = awaitTurn(task);
        return ask(predictorOf(run, task));
    }

private:
    struct Loaded {
        std::string id;
        std::optional<std::filesystem::file_time_type> saved;
        std::unique_ptr<Predictor> predictor;
    };

    std::unique_lock<std::timed_mutex> awaitTurn(const Task& task);
    const Predictor& predictorOf(const RunEntry& run, const Task& task);

    std::string precision_;
    std::timed_mutex mutex_;
    SharedWeights frozenWeights_;
    std::list<Loaded> loaded_; ///< the last used first
};

} // namespace statelens
