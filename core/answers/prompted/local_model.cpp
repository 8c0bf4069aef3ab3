#include "answers/prompted/local_model.h"

#include "training/adapter_base.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

LanguageModel loadPrompted(const std::filesystem::path& folder, const PredictorOptions& options, const Task& task) {
    const std::filesystem::path base =
        options.mayDownload ? baseFolderOf(folder, ModelFiles::All, task) : localBaseFolderOf(folder, ModelFiles::All);
    return LanguageModel::load(folder, chooseCompute(options.device, options.precision, base, task), task,
                               {.baseFolder = base});
}

ChatFormat chatFormatIn(const std::filesystem::path& folder, const Task& task) {
    std::optional<ChatFormat> format = ChatFormat::of(tokenizerFolderOf(folder, task));
    if (!format) {
        throw FileError(folder, "no longer has the chat template that the run was made with");
    }
    return std::move(*format);
}

/// The layouts decide it, so the shortest prompt will do.
std::string leadOf(const PromptQuestion& question) {
    return question.prompt(question.mostCut()).lead();
}

} // namespace

LocalModel::LocalModel(const std::filesystem::path& folder, bool isChat, FactCandidates candidates,
                       const PredictorOptions& options, const Task& task)
    : language_(loadPrompted(folder, options, task)),
      codec_(language_.codec, isChat ? std::optional(chatFormatIn(folder, task)) : std::nullopt),
      candidates_(std::move(candidates)) {}

template <typename Value, typename Ask>
std::vector<Answered<Value>> LocalModel::pose(std::span<const PromptQuestion> questions, const std::string& activity,
                                              const Task& task, const Ask& ask) {
    std::vector<Answered<Value>> results(questions.size());
    std::vector<Posed> posed;
    std::vector<TokenIds> prompts;
    for (std::size_t index = 0; index < questions.size(); ++index) {
        throwIfStopped(task.stop);
        PromptCodec::Fitted fitted = codec_.fit(questions[index]);
        results[index].fit.cut = fitted.cut;
        if (fitted.tokens.empty()) {
            results[index].fit.refusal = "the instruction and the last step alone are too long for the model";
            continue;
        }
        posed.push_back({index, codec_.roomAfter(fitted.tokens.size()) - language_.codec.opening().size()});
        prompts.push_back(std::move(fitted.tokens));
    }
    if (posed.empty()) {
        return results;
    }
    const PromptQuestion& first = questions.front();
    const Sources sources{prompts.size(), [&](std::size_t index) { return prompts[index]; }, activity,
                          &lastRead_[first.prompt(first.mostCut()).instruction]};
    forEachBatch(language_.model, sources, task, [&](const ContextBatch& batch) {
        const std::span<const Posed> ofBatch = std::span(posed).subspan(batch.first, batch.size);
        std::vector<Value> values = ask(batch, ofBatch);
        for (std::size_t context = 0; context < batch.size; ++context) {
            results[ofBatch[context].index].value = std::move(values[context]);
        }
    });
    return results;
}

PhraseTokens LocalModel::phraseTokensFor(const PromptQuestion& question) const {
    const auto piece = [this, lead = leadOf(question), delimiter = question.world.phraseDelimiter(),
                        ending = question.ending()](std::string_view phrase, PiecePlace place) {
        return codec_.piece(concat(phrase, place.last ? "" : delimiter), place, lead, ending);
    };
    return {language_.codec.opening(), piece};
}

OpenedModel LocalModel::opened(const std::function<PromptQuestion(Asked, const Transcript&, std::size_t)>& posing,
                               const std::function<void(const PromptQuestion&, const Fit&)>& note) const {
    const auto sourceFor = [&](Asked asked) -> OpenedModel::Source {
        return [this, posing, note, asked](const Transcript& transcript, std::size_t step) {
            const PromptQuestion question = posing(asked, transcript, step);
            PromptCodec::Fitted fitted = codec_.fit(question);
            if (fitted.tokens.empty()) {
                throw Error(concat("the instruction and step ", step, " of \"", transcript.id,
                                   "\" alone are too long for the model"));
            }
            note(question, {fitted.cut});
            return std::move(fitted.tokens);
        };
    };
    const Transcript blank{.steps = {Step{"."}}};
    const auto sample = [this, limit = posing(Asked::Sentence, blank, 0).answerTokens](
                            const ContextBatch& batch, const std::vector<Random>& streams) {
        std::vector<GenerationRequest> requests;
        requests.reserve(streams.size());
        for (const Random& stream : streams) {
            requests.push_back({0, language_.codec.opening(), stream});
        }
        std::vector<std::string> sentences;
        for (const TokenIds& written :
             language_.model.generate(batch.contexts, requests, {1, limit, codec_.endTokens()}, optionsFor(batch))) {
            sentences.push_back(simplified(withoutThoughts(codec_.answerIn(written))));
        }
        return sentences;
    };
    return {.language = language_,
            .stateSource = sourceFor(Asked::State),
            .sentenceSource = sourceFor(Asked::Sentence),
            .phrases = phraseTokensFor(posing(Asked::State, blank, 0)),
            .sample = sample};
}

DecodingOptions LocalModel::optionsFor(const ContextBatch& batch) const {
    return {.banned = language_.codec.markers(), .stop = batch.stop};
}

std::vector<TokenIds> LocalModel::labelsOf(const PromptQuestion& question, const std::vector<std::string>& answers,
                                           std::size_t room) const {
    const std::string lead = leadOf(question);
    std::vector<TokenIds> labels;
    for (const std::string& answer : answers) {
        TokenIds& tokens = labels.emplace_back(codec_.piece(answer, {true, true}, lead, question.ending()));
        tokens.resize(std::min(tokens.size(), room));
    }
    return labels;
}

std::vector<Answered<std::vector<Completion>>> LocalModel::write(std::span<const PromptQuestion> questions,
                                                                 double temperature, const Task& task) {
    const auto generate = [&](const ContextBatch& batch, std::span<const Posed> posed) {
        std::vector<GenerationRequest> requests;
        for (std::size_t context = 0; context < batch.size; ++context) {
            const std::vector<Random>& streams = questions[posed[context].index].streams;
            for (const Random& stream : streams.empty() ? std::vector{Random(0)} : streams) {
                requests.push_back({context, language_.codec.opening(), stream});
            }
        }
        const std::size_t limit = questions.front().answerTokens;
        const std::vector<TokenIds> written = language_.model.generate(
            batch.contexts, requests, {temperature, limit, codec_.endTokens()}, optionsFor(batch));
        std::vector<std::vector<Completion>> completions(batch.size);
        for (std::size_t index = 0; index < requests.size(); ++index) {
            const std::size_t context = requests[index].context;
            const bool isCut = written[index].size() >= std::min(limit, posed[context].room) &&
                               !std::ranges::binary_search(codec_.endTokens(), written[index].back());
            const std::string text = codec_.answerIn(written[index]);
            completions[context].push_back({questions.front().kit.isChat ? withoutThoughts(text) : text, isCut});
        }
        return completions;
    };
    const bool isAboutState = !questions.empty() && questions.front().asked == Asked::State;
    return pose<std::vector<Completion>>(questions, isAboutState ? "Reading states" : "Sampling", task, generate);
}

std::vector<Answered<std::vector<SentenceScore>>> LocalModel::score(std::span<const PromptQuestion> questions,
                                                                    std::span<const std::vector<std::string>> answers,
                                                                    const Task& task) {
    std::set<std::size_t> cut;
    const auto scoreBatch = [&](const ContextBatch& batch, std::span<const Posed> posed) {
        std::vector<std::vector<TokenIds>> labels(batch.size);
        std::vector<CandidateSet> sets;
        for (std::size_t context = 0; context < batch.size; ++context) {
            labels[context] =
                labelsOf(questions[posed[context].index], answers[posed[context].index], posed[context].room);
            sets.push_back({context, language_.codec.opening(), labels[context]});
        }
        const auto sums = language_.model.score(batch.contexts, sets, optionsFor(batch));
        std::vector<std::vector<SentenceScore>> scores(batch.size);
        for (std::size_t context = 0; context < batch.size; ++context) {
            for (const TokenIds& tokens : labels[context]) {
                const std::size_t index = scores[context].size();
                const bool isWhole = std::ranges::binary_search(codec_.endTokens(), tokens.back());
                const std::size_t bytes =
                    isWhole ? answers[posed[context].index][index].size() : codec_.answerIn(tokens).size();
                scores[context].push_back({sums[context][index], tokens.size(), bytes});
                if (!isWhole) {
                    cut.insert(posed[context].index);
                }
            }
        }
        return scores;
    };
    auto results = pose<std::vector<SentenceScore>>(questions, "Scoring sentences", task, scoreBatch);
    for (const std::size_t index : cut) {
        results[index].fit.cutsSentence = true;
    }
    return results;
}

std::vector<Answered<std::size_t>> LocalModel::rank(std::span<const PromptQuestion> questions,
                                                    const std::vector<std::string>& pool, const Task& task) {
    const auto rankBatch = [&](const ContextBatch& batch, std::span<const Posed> posed) {
        std::vector<std::vector<TokenIds>> labels(batch.size);
        std::vector<CandidateSet> sets;
        for (std::size_t context = 0; context < batch.size; ++context) {
            labels[context] = labelsOf(questions[posed[context].index], pool, posed[context].room);
            sets.push_back({context, language_.codec.opening(), labels[context]});
        }
        std::vector<std::size_t> likeliest;
        for (const auto& ranked : language_.model.best(batch.contexts, sets, 1, optionsFor(batch))) {
            likeliest.push_back(ranked.at(0).index);
        }
        return likeliest;
    };
    return pose<std::size_t>(questions, "Ranking sentences", task, rankBatch);
}

std::vector<StateAnswer> LocalModel::weigh(std::span<const PromptQuestion> questions,
                                           std::span<const Completion> /*completions*/,
                                           std::span<const WrittenState> states, const StateWishes& wishes,
                                           const Task& task) {
    const auto weighBatch = [&](const ContextBatch& batch, std::span<const Posed> posed) {
        std::vector<WrittenState> ofBatch;
        for (const Posed& one : posed) {
            ofBatch.push_back(states[one.index]);
        }
        PhraseTokens tokens = phraseTokensFor(questions.front());
        tokens.room = [&](std::size_t context) { return posed[context].room; };
        return weighStates(language_.model, batch, ofBatch, tokens, candidates_, wishes.alternatives);
    };
    std::vector<StateAnswer> answers(questions.size());
    if (wishes.alternatives > 0) {
        auto weighed = pose<StatePrediction>(questions, "Weighing facts", task, weighBatch);
        for (std::size_t index = 0; index < answers.size(); ++index) {
            answers[index].entities = std::move(weighed[index].value);
        }
    }
    if (wishes.probability) {
        std::vector<std::vector<std::string>> texts;
        for (const WrittenState& state : states) {
            texts.push_back({state.text});
        }
        const auto scores = score(questions, texts, task);
        for (std::size_t index = 0; index < answers.size(); ++index) {
            answers[index].probability = std::exp(scores[index].value.at(0).logProbability);
        }
    }
    return answers;
}

std::vector<std::vector<ScoredToken>> LocalModel::tokenScores(const PromptQuestion& question,
                                                              const std::vector<std::string>& answers,
                                                              std::size_t rivals, const Task& task) {
    using Tokens = std::vector<std::vector<ScoredToken>>;
    const auto scoreBatch = [&](const ContextBatch& batch, std::span<const Posed> posed) {
        const std::vector<TokenIds> labels = labelsOf(question, answers, posed.front().room);
        return std::vector<Tokens>{
            scoreTokens(language_, batch.contexts, {0, language_.codec.opening(), labels}, rivals, optionsFor(batch))};
    };
    Tokens tokens = pose<Tokens>({&question, 1}, "Scoring tokens", task, scoreBatch).front().value;
    tokens.resize(answers.size());
    return tokens;
}

ShownPrompt LocalModel::show(const PromptQuestion& question) const {
    PromptCodec::Fitted fitted = codec_.fit(question);
    const Prompt prompt = question.prompt(std::min(fitted.cut, question.mostCut()));
    return {.text = codec_.textOf(prompt),
            .messages = question.kit.isChat ? toJson(prompt.messages()) : Json(),
            .ids = std::move(fitted.tokens),
            .examples = question.examples() - std::min(question.examples(), fitted.cut),
            .isCut = fitted.cut > 0};
}

} // namespace statelens
