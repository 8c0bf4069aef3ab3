#include "evaluation/predictor.h"

#include "training/sources.h"
#include "worlds/fact_reader.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

constexpr std::size_t mostContexts = 64;
constexpr std::size_t mostSourceTokens = 4096;

/// Those of the last source that a decoder-only model has not read already in the one before it.
std::size_t tokensAddedBy(const std::vector<TokenIds>& sources) {
    const TokenIds& last = sources.back();
    return sources.size() == 1 ? last.size()
                               : last.end() - std::ranges::mismatch(last, sources[sources.size() - 2]).in1;
}

void restorePrediction(StatePrediction& prediction, const FactReader& reader) {
    const State parsed = bestState(prediction);
    if (const State meant = reader.meaningOf(parsed); asSortedSet(meant) != asSortedSet(parsed)) {
        // The facts now belong to other entities, so the alternatives no longer apply.
        prediction.clear();
        for (const FactsByEntity facts(meant); const auto& [entity, about] : facts.all()) {
            prediction.push_back({entity, {{about}}});
        }
    }
}

template <typename HoldsFacts>
void restoreFacts(HoldsFacts& result, const FactReader& reader) {
    result.facts = reader.meaningOf(std::move(result.facts));
}

} // namespace

void requireDomainOf(const RunRecord& record, const Corpus& corpus) {
    if (const std::string domain = worldOf(corpus).name(); domain != record.domain) {
        throw Error(concat("the run was trained on ", record.domain, " transcripts, and these are ", domain));
    }
}

Sample judgedSample(const Transcript& transcript, std::size_t step, std::string sentence) {
    const World& world = worldNamed(transcript.domain);
    Sample sample{std::move(sentence)};
    if (world.canJudge(transcript, step)) {
        sample.judgement = world.judge(transcript, step, sample.text, Strictness::Forgiving);
        sample.strictVerdict = world.kindAfter(transcript, step) == SentenceKind::Plain
                                   ? sample.judgement->verdict
                                   : world.judge(transcript, step, sample.text, Strictness::Strict).verdict;
    }
    return sample;
}

Predictor::Predictor(const RunFolder& run, const Compute& compute, const Task& task, const LoadOptions& options)
    : run_(run), record_(run.read()), world_(worldNamed(record_.domain, record_.edition)),
      language_(LanguageModel::load(run.savedModel(), compute, task, options)) {
    if (record_.abilities.states && record_.abilities.states->linear) {
        questions_.emplace(world_, language_.codec, record_.probeStates);
        probe_.emplace(language_.model, record_.settings.probeLayer, questions_->candidateSets(), LearnerOptions())
            .load(run.model());
    }
}

std::string Predictor::sourceFor(const Corpus& corpus, const Example& example) const {
    const Transcript& transcript = corpus.transcripts.at(example.transcript);
    const State* state = transcript.steps.at(example.step).state(record_.settings.layer);
    if (state == nullptr && readsState(record_.abilities.source)) {
        throw Error(concat("this run reads the layer \"", record_.settings.layer, "\", which step ", example.step,
                           " of \"", transcript.id, "\" lacks"));
    }
    const State none;
    return sourceText(record_.abilities.source, world_, transcript, example.step, state != nullptr ? *state : none,
                      language_.codec);
}

TokenIds Predictor::sourceTokens(const Corpus& corpus, const Example& example) const {
    return language_.codec.source(sourceFor(corpus, example));
}

std::vector<StatePrediction> Predictor::probedStates(const Corpus& corpus, std::span<const Example> examples,
                                                     std::size_t alternatives, const Task& task) const {
    requireDomainOf(record_, corpus);
    std::vector<StatePrediction> predictions;
    for (const Example& example : examples) {
        task.advance({"Reading states", std::ssize(predictions), std::ssize(examples)});
        const State* gold =
            corpus.transcripts.at(example.transcript).steps.at(example.step).state(record_.settings.layer);
        const std::vector<std::string> entities = questions_->entitiesIn(gold != nullptr ? *gold : State());
        TrainingExample asked{sourceTokens(corpus, example)};
        for (const std::string& entity : entities) {
            asked.questions.push_back(questions_->about(entity, asked.source));
        }
        StatePrediction& prediction = predictions.emplace_back();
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
    }
    return predictions;
}

template <typename Result, typename Restore>
std::vector<Result> Predictor::asMeant(std::vector<Result> results, const Corpus& corpus,
                                       std::span<const Example> examples, const Restore& restore) const {
    std::optional<FactReader> reader;
    for (std::size_t index = 0; index < results.size() && record_.edition == Edition::First; ++index) {
        const std::size_t transcript = examples[index].transcript;
        if (index == 0 || examples[index - 1].transcript != transcript) {
            reader.emplace(std::span(corpus.transcripts).subspan(transcript, 1), record_.edition);
        }
        restore(results[index], *reader);
    }
    return results;
}

const StateReadout& Predictor::readout() const {
    if (!record_.abilities.states) {
        throw Error(
            concat("this ", record_.settings.method, " run has not learned to write states; train a probe on it"));
    }
    return readout_ ? *readout_ : readout_.emplace(language_, world_, *record_.abilities.states);
}

void Predictor::requireText() const {
    if (!record_.abilities.writesText) {
        throw Error(concat("this ", record_.settings.method, " run has not learned to write the next sentence"));
    }
}

template <typename Result, typename Ask>
std::vector<Result> Predictor::inBatches(const Corpus& corpus, std::span<const Example> examples,
                                         const std::string& activity, const Task& task, const Ask& ask) const {
    requireDomainOf(record_, corpus);
    const Model& model = language_.model;
    std::vector<Result> results;
    while (results.size() < examples.size()) {
        task.advance({activity, std::ssize(results), std::ssize(examples)});
        model.withinMemory(task, [&] {
            const std::size_t contexts = model.atOnce(mostContexts);
            const std::size_t sourceTokensAtOnce = model.atOnce(mostSourceTokens);
            std::vector<TokenIds> sources;
            std::size_t tokens = 0;
            for (const Example& example : examples.subspan(results.size())) {
                sources.push_back(sourceTokens(corpus, example));
                tokens += model.isDecoderOnly() ? tokensAddedBy(sources) : sources.back().size();
                if (sources.size() == contexts || tokens >= sourceTokensAtOnce) {
                    break;
                }
            }
            const ContextBatch batch{model.read(sources, task.stop), results.size(), sources.size(), task.stop};
            std::ranges::move(ask(batch), std::back_inserter(results));
        });
    }
    return results;
}

std::vector<StatePrediction> Predictor::states(const Corpus& corpus, std::span<const Example> examples,
                                               std::size_t alternatives, const Task& task) const {
    if (probe_) {
        return asMeant(probedStates(corpus, examples, alternatives, task), corpus, examples, restorePrediction);
    }
    const StateReadout& reader = readout();
    auto predictions =
        inBatches<StatePrediction>(corpus, examples, "Reading states", task,
                                   [&](const ContextBatch& batch) { return reader.predict(batch, alternatives); });
    return asMeant(std::move(predictions), corpus, examples, restorePrediction);
}

std::vector<StateAlternative> Predictor::likeliestStates(const Corpus& corpus, std::span<const Example> examples,
                                                         const Task& task) const {
    std::vector<StateAlternative> likeliest;
    if (!probe_ && world_.stateCandidates().empty()) {
        const StateReadout& reader = readout();
        likeliest =
            inBatches<StateAlternative>(corpus, examples, "Decoding states", task,
                                        [&](const ContextBatch& batch) { return reader.decodeWithProbability(batch); });
    } else {
        for (const StatePrediction& prediction :
             probe_ ? probedStates(corpus, examples, 1, task) : states(corpus, examples, 1, task)) {
            double probability = 1;
            for (const EntityPrediction& entity : prediction) {
                probability *= entity.alternatives.front().probability.value();
            }
            likeliest.push_back({bestState(prediction), probability});
        }
    }
    return asMeant(std::move(likeliest), corpus, examples, restoreFacts<StateAlternative>);
}

std::vector<ParsedState> Predictor::decodedStates(const Corpus& corpus, std::span<const Example> examples,
                                                  const Task& task) const {
    std::vector<ParsedState> decoded;
    if (probe_) {
        for (const StatePrediction& prediction : probedStates(corpus, examples, 1, task)) {
            decoded.push_back({bestState(prediction)});
        }
    } else {
        const StateReadout& reader = readout();
        decoded = inBatches<ParsedState>(corpus, examples, "Decoding states", task,
                                         [&](const ContextBatch& batch) { return reader.decode(batch); });
    }
    return asMeant(std::move(decoded), corpus, examples, restoreFacts<ParsedState>);
}

std::vector<TokenIds> Predictor::statesBeforeText(const ContextBatch& batch) const {
    if (!record_.abilities.writesStateFirst) {
        return std::vector<TokenIds>(batch.size);
    }
    // A probe on such a run has a state decoder too, but the sentence follows the main decoder's state.
    std::vector<TokenIds> states = StateReadout(language_, world_, {.marked = true}).greedyTokens(batch);
    for (TokenIds& state : states) {
        state.resize(std::min(state.size(), language_.codec.targetLength() / 2));
        state.back() = language_.codec.stateClosing(true);
    }
    return states;
}

TokenIds Predictor::sentenceLabels(const std::string& sentence) const {
    if (!record_.abilities.writesStateFirst) {
        return language_.codec.textTarget(sentence);
    }
    TokenIds labels = language_.codec.closedText(sentence);
    labels.resize(std::min(labels.size(), language_.codec.targetLength() / 2));
    return labels;
}

DecodingOptions Predictor::textOptions(const ContextBatch& batch) const {
    return {.banned = language_.codec.markers(), .stop = batch.stop};
}

std::vector<std::vector<Sample>> Predictor::samples(const Corpus& corpus, std::span<const Example> examples,
                                                    const SamplingOptions& options, const Task& task) const {
    requireText();
    return inBatches<std::vector<Sample>>(corpus, examples, "Sampling", task, [&](const ContextBatch& batch) {
        const std::vector<TokenIds> states = statesBeforeText(batch);
        std::vector<GenerationRequest> requests;
        for (std::size_t context = 0; context < batch.size; ++context) {
            const Example& example = examples[batch.first + context];
            const Random random =
                Random(options.seed).fork(corpus.transcripts[example.transcript].id).fork(example.step);
            for (std::size_t index = 0; index < options.count; ++index) {
                requests.push_back({context, states[context].empty() ? language_.codec.opening() : states[context],
                                    random.fork(index)});
            }
        }
        const auto written =
            language_.model.generate(batch.contexts, requests,
                                     {options.temperature,
                                      options.maxTokens > 0 ? options.maxTokens : world_.longestSentence(),
                                      {language_.codec.closing()}},
                                     textOptions(batch));
        std::vector<std::vector<Sample>> samples(batch.size);
        for (std::size_t index = 0; index < requests.size(); ++index) {
            const Example& example = examples[batch.first + requests[index].context];
            samples[requests[index].context].push_back(judgedSample(
                corpus.transcripts[example.transcript], example.step, language_.codec.decode(written[index])));
        }
        return samples;
    });
}

std::vector<std::vector<SentenceScore>>
Predictor::sentenceScores(const Corpus& corpus, std::span<const Example> examples,
                          const std::vector<std::vector<std::string>>& sentences, const Task& task) const {
    requireText();
    return inBatches<std::vector<SentenceScore>>(
        corpus, examples, "Scoring sentences", task, [&](const ContextBatch& batch) {
            return sentenceScores(batch, std::span(sentences).subspan(batch.first, batch.size));
        });
}

std::vector<std::vector<SentenceScore>>
Predictor::sentenceScores(const ContextBatch& batch, std::span<const std::vector<std::string>> sentences) const {
    requireText();
    const std::vector<TokenIds> states = statesBeforeText(batch);
    std::vector<std::vector<TokenIds>> labels(batch.size);
    std::vector<CandidateSet> sets;
    for (std::size_t context = 0; context < batch.size; ++context) {
        for (const std::string& sentence : sentences[context]) {
            labels[context].push_back(sentenceLabels(sentence));
        }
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

std::vector<std::vector<ScoredToken>> Predictor::tokenScores(const Corpus& corpus, const Example& example,
                                                             const std::vector<std::string>& sentences,
                                                             const Task& task) const {
    requireText();
    return inBatches<std::vector<std::vector<ScoredToken>>>(
               corpus, {&example, 1}, "Scoring tokens", task,
               [&](const ContextBatch& batch) {
                   // Every beginning of a sentence is a candidate. They share their work, and differ by one token's
                   // score.
                   std::vector<TokenIds> beginnings;
                   for (const std::string& sentence : sentences) {
                       const TokenIds labels = sentenceLabels(sentence);
                       for (auto end = labels.begin(); end != labels.end();) {
                           beginnings.emplace_back(labels.begin(), ++end);
                       }
                   }
                   const CandidateSet set{0, statesBeforeText(batch).front(), beginnings};
                   const std::vector<double> sums =
                       language_.model.score(batch.contexts, {&set, 1}, textOptions(batch)).front();
                   std::vector<std::vector<ScoredToken>> tokens;
                   for (std::size_t index = 0; index < beginnings.size(); ++index) {
                       const bool isFirst = beginnings[index].size() == 1;
                       (isFirst ? tokens.emplace_back() : tokens.back())
                           .push_back({language_.codec.spell(beginnings[index].back()),
                                       std::exp(sums[index] - (isFirst ? 0 : sums[index - 1]))});
                   }
                   return std::vector<decltype(tokens)>{tokens};
               })
        .front();
}

std::vector<std::size_t> Predictor::likeliestSentences(const Corpus& corpus, std::span<const Example> examples,
                                                       const std::vector<std::string>& pool, const Task& task) const {
    requireText();
    std::vector<TokenIds> labels;
    std::ranges::transform(pool, std::back_inserter(labels), [&](const auto& text) { return sentenceLabels(text); });
    return inBatches<std::size_t>(corpus, examples, "Ranking sentences", task, [&](const ContextBatch& batch) {
        std::vector<CandidateSet> sets;
        for (TokenIds& state : statesBeforeText(batch)) {
            sets.push_back({sets.size(), std::move(state), labels});
        }
        std::vector<std::size_t> likeliest;
        for (const auto& ranked : language_.model.best(batch.contexts, sets, 1, textOptions(batch))) {
            likeliest.push_back(ranked.at(0).index);
        }
        return likeliest;
    });
}

} // namespace statelens
