#pragma once

#include "answers/predictor.h"
#include "answers/trained/state_readout.h"
#include "models/linear_probe.h"
#include "training/probe_questions.h"

namespace statelens {

/// Asks the model that a run has trained, in the format that it was taught.
class TrainedPredictor final : public Predictor {
public:
    TrainedPredictor(const RunFolder& run, const Compute& compute, const Task& task = {},
                     const LoadOptions& options = {});

    std::vector<std::vector<ScoredToken>> tokenScores(const Corpus& corpus, const Example& example,
                                                      const std::vector<std::string>& sentences, std::size_t rivals,
                                                      const Task& task) const override;
    Shortfalls shortfalls(const Corpus& corpus, std::span<const Example> examples, const std::string& layer,
                          const Task& task) const override;
    std::filesystem::path sharedBase() const override { return sharedBase_; }

    /// These three are for analyses that work on what the model has read.
    const LanguageModel& language() const { return language_; }
    TokenIds sourceTokens(const Transcript& transcript, std::size_t step) const;
    /// Scores `sentences[i]` as next sentences of the batch's context i.
    std::vector<std::vector<SentenceScore>> scoreIn(const ContextBatch& batch,
                                                    std::span<const std::vector<std::string>> sentences) const;

private:
    StateAnswers answerStates(const Corpus& corpus, std::span<const Example> examples, const StateWishes& wishes,
                              const Task& task) const override;
    std::vector<std::vector<std::string>> writeSentences(const Corpus& corpus, std::span<const Example> examples,
                                                         const SamplingOptions& options,
                                                         const Task& task) const override;
    std::vector<std::vector<SentenceScore>> scoreSentences(const Corpus& corpus, std::span<const Example> examples,
                                                           const std::vector<std::vector<std::string>>& sentences,
                                                           const Task& task) const override;
    std::vector<std::optional<std::size_t>> rankSentences(const Corpus& corpus, std::span<const Example> examples,
                                                          const std::vector<std::string>& pool,
                                                          const Task& task) const override;
    OpenedModel openModel() const override;

    /// A sentence for each of `streams[i]`, after the batch's context i.
    std::vector<std::vector<std::string>> sampleIn(const ContextBatch& batch,
                                                   const std::vector<std::vector<Random>>& streams,
                                                   const SamplingOptions& options) const;
    Sources sourcesOf(const Corpus& corpus, std::span<const Example> examples, std::string activity) const;
    std::vector<StateAnswer> probedStates(const Corpus& corpus, std::span<const Example> examples,
                                          std::size_t alternatives, const Task& task) const;
    std::vector<StateAnswer> statesOf(const ContextBatch& batch, const StateWishes& wishes) const;
    /// What stands before each context's next sentence: nothing, unless the run always writes the state first, or is
    /// asked to.
    std::vector<TokenIds> statesBeforeText(const ContextBatch& batch, bool isAsked = false) const;
    TokenIds sentenceLabels(const std::string& sentence) const;
    std::vector<TokenIds> labelsOf(const std::vector<std::string>& sentences) const;
    DecodingOptions textOptions(const ContextBatch& batch) const;

    LanguageModel language_;
    std::filesystem::path sharedBase_;
    mutable std::optional<StateReadout> readout_; ///< these two are made when first needed
    mutable std::optional<FactCandidates> candidates_;
    std::optional<ProbeQuestions> questions_; ///< these two are a linear probe's
    std::optional<LinearProbe> probe_;
};

} // namespace statelens
