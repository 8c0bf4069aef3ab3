#include "answers/trained/trained_predictor.h"

#include "training/cuts.h"
#include "training/sources.h"
#include "worlds/fact_reader.h"

#include "answers/opened_model.h"
#include <algorithm>
#include <numeric>

namespace statelens {
namespace {

/// Finds out what the words of a run of the first edition mean in their transcripts.
void restoreMeaning(std::vector<StateAnswer>& answers, const Corpus& corpus, std::span<const Example> examples) {
    std::optional<FactReader> reader;
    for (std::size_t index = 0; index < answers.size(); ++index) {
        const std::size_t transcript = examples[index].transcript;
        if (index == 0 || examples[index - 1].transcript != transcript) {
            reader.emplace(std::span(corpus.transcripts).subspan(transcript, 1), Edition::First);
        }
        StateAnswer& answer = answers[index];
        answer.written.facts = reader->meaningOf(std::move(answer.written.facts));
        const State parsed = bestState(answer.entities);
        if (const State meant = reader->meaningOf(parsed); asSortedSet(meant) != asSortedSet(parsed)) {
            // The facts now belong to other entities, so the alternatives no longer apply.
            answer.entities = predictionOf(meant);
        }
    }
}

} // namespace

TrainedPredictor::TrainedPredictor(const RunFolder& run, const Compute& compute, const Task& task,
                                   const LoadOptions& options)
    : Predictor(run), language_(LanguageModel::load(run.savedModel(), compute, task, options)),
      sharedBase_(language_.model.adapterRank() > 0 ? options.baseFolder : "") {
    if (record().abilities.states && record().abilities.states->linear) {
        questions_.emplace(world(), language_.codec, record().probeStates);
        probe_.emplace(language_.model, record().settings.probeLayer, questions_->candidateSets(), LearnerOptions())
            .load(run.model());
    }
}

TokenIds TrainedPredictor::sourceTokens(const Transcript& transcript, std::size_t step) const {
    const State* state = transcript.steps.at(step).state(record().settings.layer);
    if (state == nullptr && readsState(record().abilities.source)) {
        throw Error(concat("this run reads the layer \"", record().settings.layer, "\", which step ", step, " of \"",
                           transcript.id, "\" lacks"));
    }
    const State none;
    return language_.codec.source(sourceText(record().abilities.source, world(), transcript, step,
                                             state != nullptr ? *state : none, language_.codec));
}

Sources TrainedPredictor::sourcesOf(const Corpus& corpus, std::span<const Example> examples,
                                    std::string activity) const {
    const auto tokensOf = [this, &corpus, examples](std::size_t index) {
        return sourceTokens(corpus.transcripts.at(examples[index].transcript), examples[index].step);
    };
    return {examples.size(), tokensOf, std::move(activity)};
}

OpenedModel TrainedPredictor::openModel() const {
    const std::optional<StateFormat>& taught = record().abilities.states;
    const StateFormat format = taught && !taught->linear ? *taught : StateFormat();
    const auto source = [this](const Transcript& transcript, std::size_t step) {
        return sourceTokens(transcript, step);
    };
    const auto sample = [this](const ContextBatch& batch, const std::vector<Random>& streams) {
        return sampleIn(batch, {streams}, {}).front();
    };
    return {language_, source, source, phraseTokensOf(language_.codec, world(), format), format.shuffled, sample};
}

std::vector<StateAnswer> TrainedPredictor::probedStates(const Corpus& corpus, std::span<const Example> examples,
                                                        std::size_t alternatives, const Task& task) const {
    std::vector<StateAnswer> answers;
    for (const Example& example : examples) {
        task.advance({"Reading states", std::ssize(answers), std::ssize(examples)});
        const State* gold =
            corpus.transcripts.at(example.transcript).steps.at(example.step).state(record().settings.layer);
        const std::vector<std::string> entities = questions_->entitiesIn(gold != nullptr ? *gold : State());
        TrainingExample asked{sourceTokens(corpus.transcripts[example.transcript], example.step)};
        for (const std::string& entity : entities) {
            asked.questions.push_back(questions_->about(entity, asked.source));
        }
        StatePrediction prediction;
        for (const std::vector<double>& probabilities : probe_->probabilities({&asked, 1}, task.stop)) {
            std::vector<std::size_t> order(probabilities.size());
            std::iota(order.begin(), order.end(), 0);
            std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return probabilities[index]; });
            EntityPrediction entity{entities.at(prediction.size())};
            for (const std::size_t index :
                 std::span(order).first(std::clamp<std::size_t>(alternatives, 1, order.size()))) {
                entity.alternatives.push_back({questions_->factsOf(entity.entity, index), probabilities[index]});
            }
            prediction.push_back(std::move(entity));
        }
        answers.push_back({prediction, {bestState(prediction)}, std::nullopt, jointProbability(prediction)});
    }
    return answers;
}

std::vector<StateAnswer> TrainedPredictor::statesOf(const ContextBatch& batch, const StateWishes& wishes) const {
    if (world().stateCandidates().empty()) {
        return readout_->write(batch, wishes, matching(), candidates_ ? &*candidates_ : nullptr);
    }
    std::vector<StateAnswer> answers =
        wishes.written ? readout_->write(batch, {}, matching(), nullptr) : std::vector<StateAnswer>(batch.size);
    if (wishes.entities || wishes.probability) {
        std::vector<StatePrediction> chosen = readout_->choose(batch, wishes.alternatives);
        for (std::size_t index = 0; index < batch.size; ++index) {
            answers[index].probability = jointProbability(chosen[index]);
            answers[index].entities = std::move(chosen[index]);
        }
    }
    return answers;
}

StateAnswers TrainedPredictor::answerStates(const Corpus& corpus, std::span<const Example> examples,
                                            const StateWishes& wishes, const Task& task) const {
    if (!probe_ && !readout_) {
        readout_.emplace(language_, world(), record().abilities.states.value());
    }
    if (!probe_ && !candidates_ && wishes.alternatives > 0 && world().stateCandidates().empty()) {
        candidates_.emplace(world(), attributeValuesOf(run(), task));
    }
    std::vector<StateAnswer> answers =
        probe_ ? probedStates(corpus, examples, wishes.alternatives, task)
               : askInBatches<StateAnswer>(language_.model, sourcesOf(corpus, examples, "Reading states"), task,
                                           [&](const ContextBatch& batch) { return statesOf(batch, wishes); });
    if (record().edition == Edition::First) {
        restoreMeaning(answers, corpus, examples);
    }
    return {std::make_move_iterator(answers.begin()), std::make_move_iterator(answers.end())};
}

std::vector<TokenIds> TrainedPredictor::statesBeforeText(const ContextBatch& batch, bool isAsked) const {
    if (!record().abilities.writesStateFirst && !isAsked) {
        return std::vector<TokenIds>(batch.size);
    }
    // A probe on such a run has a state decoder too, but the sentence follows the main decoder's state.
    std::vector<TokenIds> states = StateReadout(language_, world(), {.marked = true}).greedyTokens(batch);
    for (TokenIds& state : states) {
        state.resize(std::min(state.size(), language_.codec.targetLength() / 2));
        state.back() = language_.codec.stateClosing(true);
    }
    return states;
}

TokenIds TrainedPredictor::sentenceLabels(const std::string& sentence) const {
    if (!record().abilities.writesStateFirst) {
        return language_.codec.textTarget(sentence);
    }
    TokenIds labels = language_.codec.closedText(sentence);
    labels.resize(std::min(labels.size(), language_.codec.targetLength() / 2));
    return labels;
}

DecodingOptions TrainedPredictor::textOptions(const ContextBatch& batch) const {
    return {.banned = language_.codec.markers(), .stop = batch.stop};
}

std::vector<TokenIds> TrainedPredictor::labelsOf(const std::vector<std::string>& sentences) const {
    std::vector<TokenIds> labels;
    labels.reserve(sentences.size());
    for (const std::string& sentence : sentences) {
        labels.push_back(sentenceLabels(sentence));
    }
    return labels;
}

std::vector<std::vector<std::string>> TrainedPredictor::sampleIn(const ContextBatch& batch,
                                                                 const std::vector<std::vector<Random>>& streams,
                                                                 const SamplingOptions& options) const {
    const std::vector<TokenIds> states = statesBeforeText(batch, options.writesStateFirst);
    std::vector<GenerationRequest> requests;
    for (std::size_t context = 0; context < batch.size; ++context) {
        for (const Random& stream : streams[context]) {
            requests.push_back(
                {context, states[context].empty() ? language_.codec.opening() : states[context], stream});
        }
    }
    const auto written = language_.model.generate(
        batch.contexts, requests, {options.temperature, options.longestIn(world()), {language_.codec.closing()}},
        textOptions(batch));
    std::vector<std::vector<std::string>> sentences(batch.size);
    for (std::size_t index = 0; index < requests.size(); ++index) {
        sentences[requests[index].context].push_back(language_.codec.decode(written[index]));
    }
    return sentences;
}

std::vector<std::vector<std::string>> TrainedPredictor::writeSentences(const Corpus& corpus,
                                                                       std::span<const Example> examples,
                                                                       const SamplingOptions& options,
                                                                       const Task& task) const {
    const auto write = [&](const ContextBatch& batch) {
        std::vector<std::vector<Random>> streams;
        for (const Example& example : examples.subspan(batch.first, batch.size)) {
            streams.push_back(options.streamsFor(corpus.transcripts[example.transcript], example.step));
        }
        return sampleIn(batch, streams, options);
    };
    return askInBatches<std::vector<std::string>>(language_.model, sourcesOf(corpus, examples, "Sampling"), task,
                                                  write);
}

std::vector<std::vector<SentenceScore>>
TrainedPredictor::scoreSentences(const Corpus& corpus, std::span<const Example> examples,
                                 const std::vector<std::vector<std::string>>& sentences, const Task& task) const {
    return askInBatches<std::vector<SentenceScore>>(
        language_.model, sourcesOf(corpus, examples, "Scoring sentences"), task, [&](const ContextBatch& batch) {
            return scoreIn(batch, std::span(sentences).subspan(batch.first, batch.size));
        });
}

std::vector<std::vector<SentenceScore>>
TrainedPredictor::scoreIn(const ContextBatch& batch, std::span<const std::vector<std::string>> sentences) const {
    const std::vector<TokenIds> states = statesBeforeText(batch);
    std::vector<std::vector<TokenIds>> labels(batch.size);
    std::vector<CandidateSet> sets;
    for (std::size_t context = 0; context < batch.size; ++context) {
        labels[context] = labelsOf(sentences[context]);
        sets.push_back({context, states[context], labels[context]});
    }
    const auto sums = language_.model.score(batch.contexts, sets, textOptions(batch));
    std::vector<std::vector<SentenceScore>> scores(batch.size);
    for (std::size_t context = 0; context < batch.size; ++context) {
        for (std::size_t index = 0; index < labels[context].size(); ++index) {
            const TokenIds& tokens = labels[context][index];
            const bool isWhole = tokens.back() == language_.codec.closing();
            scores[context].push_back(
                {sums[context][index], tokens.size(),
                 isWhole ? sentences[context][index].size() : language_.codec.decode(tokens).size()});
        }
    }
    return scores;
}

std::vector<std::vector<ScoredToken>> TrainedPredictor::tokenScores(const Corpus& corpus, const Example& example,
                                                                    const std::vector<std::string>& sentences,
                                                                    std::size_t rivals, const Task& task) const {
    require(Service::Scores, corpus);
    const std::vector<TokenIds> labels = labelsOf(sentences);
    std::vector<std::vector<ScoredToken>> tokens;
    forEachBatch(language_.model, sourcesOf(corpus, {&example, 1}, "Scoring tokens"), task,
                 [&](const ContextBatch& batch) {
                     tokens = scoreTokens(language_, batch.contexts, {0, statesBeforeText(batch).front(), labels},
                                          rivals, textOptions(batch));
                 });
    return tokens;
}

std::vector<std::optional<std::size_t>> TrainedPredictor::rankSentences(const Corpus& corpus,
                                                                        std::span<const Example> examples,
                                                                        const std::vector<std::string>& pool,
                                                                        const Task& task) const {
    const std::vector<TokenIds> labels = labelsOf(pool);
    const auto rank = [&](const ContextBatch& batch) {
        std::vector<CandidateSet> sets;
        for (TokenIds& state : statesBeforeText(batch)) {
            sets.push_back({sets.size(), std::move(state), labels});
        }
        std::vector<std::size_t> likeliest;
        for (const auto& ranked : language_.model.best(batch.contexts, sets, 1, textOptions(batch))) {
            likeliest.push_back(ranked.at(0).index);
        }
        return likeliest;
    };
    return askInBatches<std::optional<std::size_t>>(language_.model, sourcesOf(corpus, examples, "Ranking sentences"),
                                                    task, rank);
}

Shortfalls TrainedPredictor::shortfalls(const Corpus& corpus, std::span<const Example> examples,
                                        const std::string& layer, const Task& task) const {
    const Abilities& abilities = record().abilities;
    const bool writesStates = abilities.states && !abilities.states->linear;
    const ExampleUse use{abilities.source,
                         abilities.writesText,
                         writesStates,
                         writesStates && abilities.states->marked,
                         readsState(abilities.source) ? record().settings.layer : layer,
                         abilities.writesStateFirst ? ExampleUse::Sharing::Halves : ExampleUse::Sharing::None};
    const Cuts cuts = countCuts(corpus, examples, {}, use, world(), language_.codec, task);
    Shortfalls found{cuts.sources, cuts.warnings("evaluated")};
    addWarning(found.warnings, language_.rounding);
    return found;
}

} // namespace statelens
