#pragma once

#include "answers/fact_probabilities.h"
#include "answers/predictor.h"
#include "answers/prompted/prompt.h"
#include "support/strings.h"

namespace statelens {

/// How a question's prompt fared.
struct Fit {
    std::size_t cut = 0; ///< as PromptQuestion::prompt() takes it
    std::string refusal; ///< why there is no answer; empty if there is one
    bool isCutByServer = false;
    bool cutsSentence = false; ///< a sentence that was to be scored did not fit after it
};

template <typename Value>
struct Answered {
    Fit fit;
    Value value;
};

struct Completion {
    std::string text;
    bool isCut = false;              ///< it reached the limit of tokens
    std::vector<ScoredToken> tokens; ///< where a server gives them
};

/// A chat model may think aloud before it answers, even if it is told not to.
inline std::string withoutThoughts(std::string_view message) {
    constexpr std::string_view endOfThought = "</think>";
    const std::size_t place = message.rfind(endOfThought);
    const std::string_view rest =
        place == std::string_view::npos ? message : message.substr(place + endOfThought.size());
    return std::string(trim(rest.substr(0, rest.find("<think>"))));
}

/// A model that takes prompts, on this machine or on a server. Each result is for the question of the same place.
class PromptedModel {
public:
    virtual ~PromptedModel() = default;

    /// The greedy answer to a question without streams, and otherwise a sample for each stream.
    virtual std::vector<Answered<std::vector<Completion>>> write(std::span<const PromptQuestion> questions,
                                                                 double temperature, const Task& task) = 0;
    virtual std::vector<Answered<std::vector<SentenceScore>>> score(std::span<const PromptQuestion> questions,
                                                                    std::span<const std::vector<std::string>> answers,
                                                                    const Task& task) = 0;
    /// The index of the likeliest answer in the pool.
    virtual std::vector<Answered<std::size_t>> rank(std::span<const PromptQuestion> questions,
                                                    const std::vector<std::string>& pool, const Task& task) = 0;
    /// The probabilities that are wished of states that it has written, as far as it can give them.
    virtual std::vector<StateAnswer> weigh(std::span<const PromptQuestion> questions,
                                           std::span<const Completion> completions,
                                           std::span<const WrittenState> states, const StateWishes& wishes,
                                           const Task& task) = 0;
    virtual std::vector<std::vector<ScoredToken>> tokenScores(const PromptQuestion& question,
                                                              const std::vector<std::string>& answers,
                                                              std::size_t rivals, const Task& task) = 0;
    virtual ShownPrompt show(const PromptQuestion& question) const = 0;
    /// Doubts about the model itself, whatever it is asked.
    virtual Warnings warnings() const { return {}; }
};

} // namespace statelens
