#pragma once

#include "support/task.h"
#include "training/language_model.h"
#include "worlds/world.h"

#include <span>

namespace statelens {

struct StateAlternative {
    State facts; ///< canonical
    /// Of the whole phrase, given the words that name the entity. Absent where the state was decoded freely.
    std::optional<double> probability;
};

struct EntityPrediction {
    std::string entity;
    std::vector<StateAlternative> alternatives; ///< best first; never empty
};

using StatePrediction = std::vector<EntityPrediction>;

/// Each entity's best alternative.
State bestState(const StatePrediction& prediction);

struct SamplingOptions {
    std::size_t count = 5;
    double temperature = 1;
    std::uint64_t seed = 1;
};

struct Sample {
    std::string text;
    std::optional<Judgement> judgement; ///< absent in a domain without a simulator
};

struct SentenceScore {
    double logProbability = 0;
    std::size_t tokens = 0;
};

/// Asks a run's model about contexts. Results are in the order of the examples, and do not depend on which other
/// examples are asked about. Asking for what the run's abilities lack is an Error. One thread at a time.
class Predictor {
public:
    Predictor(const RunFolder& run, const Compute& compute);

    const RunRecord& record() const { return record_; }

    /// Scores the candidates of each entity where the domain lists them, and decodes the state otherwise.
    std::vector<StatePrediction> states(const Corpus& corpus, std::span<const Example> examples,
                                        std::size_t alternatives, const Task& task) const;
    /// The greedily decoded state text, parsed.
    std::vector<ParsedState> decodedStates(const Corpus& corpus, std::span<const Example> examples,
                                           const Task& task) const;
    std::vector<std::vector<Sample>> samples(const Corpus& corpus, std::span<const Example> examples,
                                             const SamplingOptions& options, const Task& task) const;
    /// Scores `sentences[i]` as next sentences of example i.
    std::vector<std::vector<SentenceScore>> sentenceScores(const Corpus& corpus, std::span<const Example> examples,
                                                           const std::vector<std::vector<std::string>>& sentences,
                                                           const Task& task) const;
    /// The index of the likeliest next sentence in the pool.
    std::vector<std::size_t> likeliestSentences(const Corpus& corpus, std::span<const Example> examples,
                                                const std::vector<std::string>& pool, const Task& task) const;

    std::size_t countOverlongContexts(const Corpus& corpus, std::span<const Example> examples) const;

private:
    struct Batch;

    template <typename Result, typename Ask>
    std::vector<Result> inBatches(const Corpus& corpus, std::span<const Example> examples, const std::string& activity,
                                  const Task& task, const Ask& ask) const;
    const StateFormat& stateFormat() const;
    void requireText() const;
    std::vector<TokenIds> greedyStateTokens(const Batch& batch) const;
    std::vector<TokenIds> sentencePrefixes(const Batch& batch) const;

    RunRecord record_;
    LanguageModel language_;
};

} // namespace statelens
