#pragma once

#include "answers/prompted/mishaps.h"

namespace statelens {

/// Asks a model by a run's prompt. A state is written greedily. On a scratchpad the model writes one after every step,
/// and reads its own earlier ones.
class PromptedPredictor final : public Predictor {
public:
    PromptedPredictor(const RunFolder& run, const PredictorOptions& options, const Task& task);

    std::vector<std::vector<ScoredToken>> tokenScores(const Corpus& corpus, const Example& example,
                                                      const std::vector<std::string>& sentences, std::size_t rivals,
                                                      const Task& task) const override;
    void foretell(const Workload& workload, const Task& task) const override;
    Shortfalls shortfalls(const Corpus& corpus, std::span<const Example> examples, const std::string& layer,
                          const Task& task) const override;
    std::vector<ShownPrompt> prompts(const Corpus& corpus, const Example& example, const Task& task) const override;

private:
    using Reply = Answered<std::vector<Completion>>;

    /// What the model has written of one transcript's states.
    struct Pad {
        std::map<std::size_t, Reply> replies; ///< by step
        Notes notes;
    };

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

    /// The pads of the examples' transcripts, by their place in the corpus.
    std::map<std::size_t, Pad*> padsFor(const Corpus& corpus, std::span<const Example> examples) const;
    PromptQuestion questionAbout(Asked asked, const Transcript& transcript, std::size_t step, const Pad& pad) const;
    /// Asks for the states that the pads lack at these steps.
    void fill(const Corpus& corpus, std::span<const Example> steps, const std::map<std::size_t, Pad*>& pads,
              const Task& task) const;
    void fillScratchpads(const Corpus& corpus, std::span<const Example> examples,
                         const std::map<std::size_t, Pad*>& pads, const Task& task) const;
    std::vector<PromptQuestion> sentenceQuestions(const Corpus& corpus, std::span<const Example> examples,
                                                  const Task& task) const;

    PromptKit kit_;
    std::unique_ptr<PromptedModel> model_;
    mutable std::map<std::uint64_t, Pad> pads_; ///< by the hash of their text
    mutable Mishaps mishaps_;
    Pad blankPad_;
};

} // namespace statelens
