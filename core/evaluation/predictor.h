#pragma once

#include "evaluation/state_readout.h"
#include "models/linear_probe.h"
#include "support/task.h"
#include "training/probe_questions.h"

#include <span>

namespace statelens {

struct SamplingOptions {
    std::size_t count = 5;
    double temperature = 1;
    std::uint64_t seed = 1;
    std::size_t maxTokens = 0; ///< 0 is the domain's longest sentence
};

struct Sample {
    std::string text;
    std::optional<Judgement> judgement; ///< the forgiving one; absent where the context cannot be judged
    Verdict strictVerdict = Verdict::Unreadable;
};

struct SentenceScore {
    double logProbability = 0;
    std::size_t tokens = 0;
    std::size_t bytes = 0; ///< of the sentence, or of as much of it as fitted
};

struct ScoredToken {
    std::string text;
    double probability = 0;
};

/// A sentence with the judge's verdict as the one that follows the step.
Sample judgedSample(const Transcript& transcript, std::size_t step, std::string sentence);

/// False where the run reads states and the step has none.
inline bool canRead(const RunRecord& record, const Step& step) {
    return !readsState(record.abilities.source) || step.state(record.settings.layer) != nullptr;
}

/// Throws an Error unless the run learned the corpus's domain.
void requireDomainOf(const RunRecord& record, const Corpus& corpus);

/// Asks a run's model about contexts. Results are in the order of the examples, and do not depend on which other
/// examples are asked about. Asking for what the run's abilities lack is an Error. One thread at a time.
class Predictor {
public:
    Predictor(const RunFolder& run, const Compute& compute, const Task& task = {}, const LoadOptions& options = {});
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;

    const RunFolder& run() const { return run_; }
    const RunRecord& record() const { return record_; }
    /// With the wording that the run learned.
    const World& world() const { return world_; }

    /// Scores the candidates of each entity where the domain lists them, and decodes the state otherwise.
    std::vector<StatePrediction> states(const Corpus& corpus, std::span<const Example> examples,
                                        std::size_t alternatives, const Task& task) const;
    /// Each context's best state, with the probability of the whole of it.
    std::vector<StateAlternative> likeliestStates(const Corpus& corpus, std::span<const Example> examples,
                                                  const Task& task) const;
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

    /// Each sentence's tokens, the closing one too, with their probabilities as the example's next sentence.
    std::vector<std::vector<ScoredToken>> tokenScores(const Corpus& corpus, const Example& example,
                                                      const std::vector<std::string>& sentences,
                                                      const Task& task) const;

    /// For analyses that work on what the model has read.
    const LanguageModel& language() const { return language_; }
    TokenIds sourceTokens(const Corpus& corpus, const Example& example) const;
    /// Scores `sentences[i]` as next sentences of the batch's context i.
    std::vector<std::vector<SentenceScore>> sentenceScores(const ContextBatch& batch,
                                                           std::span<const std::vector<std::string>> sentences) const;

private:
    template <typename Result, typename Ask>
    std::vector<Result> inBatches(const Corpus& corpus, std::span<const Example> examples, const std::string& activity,
                                  const Task& task, const Ask& ask) const;
    std::string sourceFor(const Corpus& corpus, const Example& example) const;
    std::vector<StatePrediction> probedStates(const Corpus& corpus, std::span<const Example> examples,
                                              std::size_t alternatives, const Task& task) const;
    /// Calls `restore` with each result, and with what tells the meaning of the run's words in its transcript.
    template <typename Result, typename Restore>
    std::vector<Result> asMeant(std::vector<Result> results, const Corpus& corpus, std::span<const Example> examples,
                                const Restore& restore) const;
    const StateReadout& readout() const;
    void requireText() const;
    /// What stands before each context's next sentence: nothing, unless the run writes the state first.
    std::vector<TokenIds> statesBeforeText(const ContextBatch& batch) const;
    TokenIds sentenceLabels(const std::string& sentence) const;
    DecodingOptions textOptions(const ContextBatch& batch) const;

    RunFolder run_;
    RunRecord record_;
    const World& world_;
    LanguageModel language_;
    mutable std::optional<StateReadout> readout_; ///< made when first needed
    std::optional<ProbeQuestions> questions_;     ///< these two are a linear probe's
    std::optional<LinearProbe> probe_;
};

} // namespace statelens
