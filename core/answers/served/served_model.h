#pragma once

#include "answers/prompted/prompted_model.h"
#include "answers/served/reply_store.h"
#include <list>

namespace statelens {

/// A prompted model on a server. Every answer is kept in the run's folder, and is never asked for again. A request that
/// still fails after its retries ends the call with an Error, and one that the server refuses leaves its question
/// without an answer.
class ServedModel final : public PromptedModel {
public:
    ServedModel(const RunFolder& run, TrainingSettings settings, ServerTraits traits,
                const std::vector<std::filesystem::path>& earlierReplies);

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

private:
    /// The requests for the question of this number, with this prompt.
    using Requester = std::function<std::vector<Json>(std::size_t index, const Prompt& prompt)>;

    /// Shortens each prompt for as long as the server finds it too long.
    std::vector<Answered<std::vector<ServerReply>>> pose(std::span<const PromptQuestion> questions,
                                                         const Requester& requestsFor, const Task& task);
    /// Sends those that the store lacks, several at once, and adds their replies to it.
    void fetch(const std::map<std::string, Json>& requests, std::int64_t questions, Progress progress,
               const Task& task);

    RunFolder run_;
    TrainingSettings settings_;
    ServerTraits traits_;
    ReplyStore store_;
    std::list<ReplyStore> earlier_;
};

} // namespace statelens
