#include "answers/served/served_model.h"

#include "answers/served/server_requests.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <future>

namespace statelens {
namespace {

/// A server's length is not known, but no server takes more tokens than this.
constexpr std::size_t longestServed = 1'000'000;

/// Halves the examples until none is left, and then the steps.
std::size_t nextCut(const PromptQuestion& question, std::size_t cut) {
    const std::size_t goal = cut < question.examples() ? question.examples() : question.mostCut();
    return cut + (goal - cut + 1) / 2;
}

/// Ollama drops the start of a long prompt without an error, and only its count of tokens shows that.
bool wasCutSilently(const ServerReply& reply, const Prompt& prompt) {
    constexpr std::size_t shortestLimit = 500;
    return reply.promptTokens >= shortestLimit && reply.promptTokens < wordsOf(prompt.plainText()).size();
}

Completion completionOf(const ServerReply& reply, bool isChat) {
    // Some servers leave the stop text in, or ignore it.
    const std::string text = isChat ? reply.text : reply.text.substr(0, reply.text.find('\n'));
    const bool hasEnded = text.size() < reply.text.size();
    Completion completion{isChat ? withoutThoughts(text) : std::string(trim(text)), reply.isCut && !hasEnded};
    for (const auto& [token, logProbability] : reply.logProbabilities) {
        completion.tokens.push_back({token, std::exp(logProbability)});
    }
    return completion;
}

/// The product over the tokens that overlap these bytes of what they spell.
double probabilityOfBytes(const std::vector<ScoredToken>& tokens, std::size_t begin, std::size_t end) {
    double product = 1;
    std::size_t place = 0;
    for (const ScoredToken& token : tokens) {
        product *= place < end && place + token.text.size() > begin ? token.probability : 1;
        place += token.text.size();
    }
    return product;
}

/// A server tells the probabilities of its own tokens alone, so a fact has that of its value's words, and no rivals.
StateAnswer weighByTokens(const Completion& completion, const WrittenState& state) {
    std::string spelled;
    for (const ScoredToken& token : completion.tokens) {
        spelled += token.text;
    }
    const std::size_t start = spelled.rfind(state.text);
    if (completion.tokens.empty() || start == std::string::npos) {
        return {};
    }
    std::map<Fact, WeighedFact> weighed;
    std::size_t place = start;
    for (const WrittenPhrase& phrase : state.phrases) {
        place = spelled.find(phrase.text, place);
        if (phrase.fact) {
            // In SCONE's domains a value is worded otherwise than it is stored, and follows "has" or "is".
            const std::size_t value = phrase.text.rfind(phrase.fact->value);
            const std::size_t verb = std::min(phrase.text.find(" has "), phrase.text.find(" is "));
            const std::size_t begin = value != std::string::npos && contains(phrase.text, phrase.fact->entity) ? value
                                      : verb != std::string::npos                                              ? verb
                                                                                                               : 0;
            weighed.try_emplace(*phrase.fact, WeighedFact{probabilityOfBytes(completion.tokens, place + begin,
                                                                             place + phrase.text.size())});
        }
        place += phrase.text.size();
    }
    return {.entities = predictionOf(state.parsed.facts, weighed, 1),
            .probability = probabilityOfBytes(completion.tokens, start, start + state.text.size())};
}

/// `alone` is the echo of the prompt, and `whole` that of the prompt, a sentence, its line breaks and one more word.
/// Each ends with one written token. Nothing if the sentence is longer than the end of `whole` that was kept.
std::optional<SentenceScore> scoreBetween(const ServerReply& alone, const ServerReply& whole, std::size_t bytes) {
    const auto added =
        static_cast<std::ptrdiff_t>(whole.scoredTokens) - static_cast<std::ptrdiff_t>(alone.scoredTokens);
    if (added < 2 || added >= std::ssize(whole.logProbabilities)) {
        return std::nullopt;
    }
    SentenceScore score{.bytes = bytes};
    for (const auto& [token, logProbability] : std::span(whole.logProbabilities).last(added + 1).first(added - 1)) {
        score.logProbability += logProbability;
        ++score.tokens;
        if (contains(token, "\n")) {
            break;
        }
    }
    return score;
}

} // namespace

ServedModel::ServedModel(const RunFolder& run, TrainingSettings settings, ServerTraits traits,
                         const std::vector<std::filesystem::path>& earlierReplies)
    : run_(run), settings_(std::move(settings)), traits_(std::move(traits)), store_(run.replies()) {
    for (const std::filesystem::path& file : earlierReplies) {
        earlier_.emplace_back(file).update();
    }
}

void ServedModel::fetch(const std::map<std::string, Json>& requests, std::int64_t questions, Progress progress,
                        const Task& task) {
    std::vector<const std::pair<const std::string, Json>*> missing;
    for (const auto& request : requests) {
        for (const ReplyStore& other : earlier_) {
            if (const auto reply = other.find(request.first); reply && !store_.find(request.first)) {
                store_.add(request.first, *reply);
            }
        }
        if (!store_.find(request.first)) {
            missing.push_back(&request);
        }
    }
    if (missing.empty()) {
        return;
    }
    const ServerClient client(run_, settings_, task);
    store_.requireWritable();
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> answered = 0;
    const auto sendSome = [&] {
        try {
            for (std::size_t index = next++; index < missing.size(); index = next++) {
                store_.add(missing[index]->first, client.ask(missing[index]->second));
                ++answered;
            }
        } catch (...) {
            // The requests that are under way are paid for, so they are awaited and kept. No further one is begun.
            next = missing.size();
            throw;
        }
    };
    const std::int64_t before = progress.done;
    std::vector<std::future<void>> senders;
    while (std::ssize(senders) < std::min(settings_.requestsAtOnce, std::ssize(missing))) {
        senders.push_back(std::async(std::launch::async, sendSome));
    }
    try {
        for (std::future<void>& sender : senders) {
            while (sender.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
                progress.done = before + questions * static_cast<std::int64_t>(answered.load()) / std::ssize(missing);
                progress.detail = concat(answered.load(), " of ", missing.size(), " requests");
                client.report(progress);
            }
            sender.get();
        }
    } catch (const ServerFailure& failure) {
        throw Error(concat(failure.what(), ". Nothing is scored for a failed request. The answers so far are kept, so "
                                           "repeating this asks only for the rest"));
    }
}

std::vector<Answered<std::vector<ServerReply>>> ServedModel::pose(std::span<const PromptQuestion> questions,
                                                                  const Requester& requestsFor, const Task& task) {
    // The prompts of a large corpus would not all fit into memory at once.
    constexpr std::size_t mostAtOnce = 2000;
    std::vector<Answered<std::vector<ServerReply>>> results(questions.size());
    std::deque<std::size_t> waiting;
    for (std::size_t index = 0; index < questions.size(); ++index) {
        results[index].fit.cut = questions[index].leastCutFor(longestServed);
        waiting.push_back(index);
    }
    while (!waiting.empty()) {
        const Progress progress{"Asking the server", std::ssize(questions) - std::ssize(waiting),
                                std::ssize(questions)};
        task.advance(progress);
        std::map<std::string, Json> requests;
        std::map<std::size_t, std::vector<std::string>> keys;
        for (; !waiting.empty() && requests.size() < mostAtOnce; waiting.pop_front()) {
            const std::size_t index = waiting.front();
            for (Json& request : requestsFor(index, questions[index].prompt(results[index].fit.cut))) {
                const std::string& key = keys[index].emplace_back(ReplyStore::keyOf(request));
                requests.try_emplace(key, std::move(request));
            }
        }
        store_.update();
        fetch(requests, std::ssize(keys), progress, task);
        for (const auto& [index, ofQuestion] : keys) {
            std::vector<ServerReply> replies;
            for (const std::string& key : ofQuestion) {
                replies.push_back(store_.find(key).value());
            }
            Fit& fit = results[index].fit;
            const auto refused = std::ranges::find_if(replies, &ServerReply::refusalStatus);
            if (refused == replies.end()) {
                fit.isCutByServer = wasCutSilently(replies.front(), questions[index].prompt(fit.cut));
                results[index].value = std::move(replies);
            } else if (refused->isTooLong() && fit.cut < questions[index].mostCut()) {
                fit.cut = nextCut(questions[index], fit.cut);
                waiting.push_back(index);
            } else {
                fit.refusal = refused->refusal;
            }
        }
    }
    return results;
}

std::vector<Answered<std::vector<Completion>>> ServedModel::write(std::span<const PromptQuestion> questions,
                                                                  double temperature, const Task& task) {
    const auto requestsFor = [&](std::size_t index, const Prompt& prompt) {
        const PromptQuestion& question = questions[index];
        const Json greedy = writingRequest(traits_, prompt, question.kit.isChat, question.answerTokens);
        std::vector<Json> requests(question.streams.empty() ? 1 : 0, greedy);
        for (const Random& stream : question.streams) {
            requests.push_back(samplingRequest(greedy, traits_, temperature, stream));
        }
        return requests;
    };
    std::vector<Answered<std::vector<Completion>>> results;
    for (const auto& answered : pose(questions, requestsFor, task)) {
        results.push_back({answered.fit});
        for (const ServerReply& reply : answered.value) {
            results.back().value.push_back(completionOf(reply, questions.front().kit.isChat));
        }
    }
    return results;
}

std::vector<Answered<std::vector<SentenceScore>>> ServedModel::score(std::span<const PromptQuestion> questions,
                                                                     std::span<const std::vector<std::string>> answers,
                                                                     const Task& task) {
    const auto requestsFor = [&](std::size_t index, const Prompt& prompt) {
        const std::string text = prompt.plainText();
        std::vector<Json> requests(1, scoringRequest(traits_, text));
        for (const std::string& answer : answers[index]) {
            requests.push_back(scoringRequest(
                traits_, concat(text, prompt.lead(), simplified(answer), questions[index].ending(), "A")));
        }
        return requests;
    };
    std::vector<Answered<std::vector<SentenceScore>>> results;
    for (const auto& answered : pose(questions, requestsFor, task)) {
        const std::vector<std::string>& sentences = answers[results.size()];
        auto& result = results.emplace_back(Answered<std::vector<SentenceScore>>{answered.fit});
        for (std::size_t index = 1; index < answered.value.size() && result.fit.refusal.empty(); ++index) {
            if (const auto score =
                    scoreBetween(answered.value.front(), answered.value[index], sentences[index - 1].size())) {
                result.value.push_back(*score);
            } else {
                result = {{.refusal = "the server's log-probabilities do not cover the sentence"}};
            }
        }
    }
    return results;
}

std::vector<Answered<std::size_t>> ServedModel::rank(std::span<const PromptQuestion> questions,
                                                     const std::vector<std::string>& pool, const Task& task) {
    std::vector<Answered<std::size_t>> results;
    for (const auto& [fit, scores] : score(questions, std::vector(questions.size(), pool), task)) {
        results.push_back(
            {fit, static_cast<std::size_t>(std::ranges::max_element(scores, {}, &SentenceScore::logProbability) -
                                           scores.begin())});
    }
    return results;
}

std::vector<StateAnswer> ServedModel::weigh(std::span<const PromptQuestion> /*questions*/,
                                            std::span<const Completion> completions,
                                            std::span<const WrittenState> states, const StateWishes& /*wishes*/,
                                            const Task& /*task*/) {
    std::vector<StateAnswer> answers;
    for (std::size_t index = 0; index < states.size(); ++index) {
        answers.push_back(weighByTokens(completions[index], states[index]));
    }
    return answers;
}

std::vector<std::vector<ScoredToken>> ServedModel::tokenScores(const PromptQuestion& /*question*/,
                                                               const std::vector<std::string>& answers,
                                                               std::size_t /*rivals*/, const Task& /*task*/) {
    return std::vector<std::vector<ScoredToken>>(answers.size());
}

ShownPrompt ServedModel::show(const PromptQuestion& question) const {
    const Prompt prompt = question.prompt();
    if (!question.kit.isChat) {
        return {.text = prompt.plainText(), .examples = question.examples()};
    }
    std::vector<std::string> parts;
    for (const ChatMessage& message : prompt.messages()) {
        parts.push_back(concat('[', message.role, "]\n", message.content));
    }
    return {.text = join(parts, "\n"), .messages = toJson(prompt.messages()), .examples = question.examples()};
}

} // namespace statelens
