#pragma once

#include "answers/opened_model.h"
#include "answers/prompted/prompt_codec.h"
#include "answers/prompted/prompted_model.h"

namespace statelens {

/// A prompted model on this machine. A decoder-only one computes the instruction and the examples once, and a
/// transcript's text once for all its steps.
class LocalModel final : public PromptedModel {
public:
    LocalModel(const std::filesystem::path& folder, bool isChat, FactCandidates candidates,
               const PredictorOptions& options, const Task& task);

    std::vector<Answered<std::vector<Completion>>> write(std::span<const PromptQuestion> questions, double temperature,
                                                         const Task& task) override;
    std::vector<Answered<std::vector<SentenceScore>>> score(std::span<const PromptQuestion> questions,
                                                            std::span<const std::vector<std::string>> answers,
                                                            const Task& task) override;
    std::vector<Answered<std::size_t>> rank(std::span<const PromptQuestion> questions,
                                            const std::vector<std::string>& pool, const Task& task) override;
    std::vector<StateAnswer> weigh(std::span<const PromptQuestion> questions, std::span<const Completion> completions,
                                   std::span<const WrittenState> states, const StateWishes& wishes,
                                   const Task& task) override;
    std::vector<std::vector<ScoredToken>> tokenScores(const PromptQuestion& question,
                                                      const std::vector<std::string>& answers, std::size_t rivals,
                                                      const Task& task) override;
    ShownPrompt show(const PromptQuestion& question) const override;
    Warnings warnings() const override { return {language_.rounding}; }

    /// `posing` gives the question about a step. `note` hears how each prompt was fitted.
    OpenedModel opened(const std::function<PromptQuestion(Asked, const Transcript&, std::size_t step)>& posing,
                       const std::function<void(const PromptQuestion&, const Fit&)>& note) const;

private:
    /// A question whose prompt is in a batch.
    struct Posed {
        std::size_t index = 0; ///< among the questions
        std::size_t room = 0;  ///< for tokens after its prompt
    };

    /// `ask` gives a value for each context of a batch. The questions are all of one kind.
    template <typename Value, typename Ask>
    std::vector<Answered<Value>> pose(std::span<const PromptQuestion> questions, const std::string& activity,
                                      const Task& task, const Ask& ask);
    /// Whole answers to a question, each cut to `room`.
    std::vector<TokenIds> labelsOf(const PromptQuestion& question, const std::vector<std::string>& answers,
                                   std::size_t room) const;
    /// How a state is written in answer to this question or any other with its layout.
    PhraseTokens phraseTokensFor(const PromptQuestion& question) const;
    DecodingOptions optionsFor(const ContextBatch& batch) const;

    LanguageModel language_;
    PromptCodec codec_;
    FactCandidates candidates_;
    /// The last batch with each instruction, from which the next one takes what they have in common.
    std::map<std::string, std::optional<Contexts>> lastRead_;
};

} // namespace statelens
