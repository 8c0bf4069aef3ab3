#include "evaluation/evaluate.h"

#include "corpus/splits.h"
#include "evaluation/coherence.h"
#include "evaluation/data_warnings.h"
#include "evaluation/metric_warnings.h"
#include "evaluation/state_metrics.h"
#include "formats/formats.h"
#include "support/hash.h"
#include "worlds/fact_reader.h"

#include <algorithm>

namespace statelens {
namespace {

/// A run that reads states can be asked only where there is one.
TextCases answerable(TextCases cases, const RunRecord& record) {
    std::erase_if(cases.examples, [&](const Example& example) {
        return !canRead(record, cases.corpus.transcripts[example.transcript].steps[example.step]);
    });
    return cases;
}

std::string obstacleToStates(const std::string& metric, const std::vector<StateCase>& cases, const Corpus& corpus,
                             const std::string& layer) {
    if (cases.empty()) {
        const std::vector<std::string> layers = layersOf(corpus);
        return concat("no context has the layer \"", layer, '"',
                      layers.empty() ? "" : "; the layers are " + join(layers, ", "));
    }
    if (metric == "nontrivial_accuracy" && !hasNontrivialCase(cases, worldOf(corpus))) {
        return "every entity is as in its opening, or empty";
    }
    const bool hasFacts = std::ranges::any_of(cases, [](const StateCase& one) { return !one.gold.empty(); });
    return metric == "entity_accuracy" && !hasFacts ? "no annotated state holds a fact" : "";
}

std::string obstacleToText(const std::string& metric, const TextCases& cases) {
    if (cases.examples.empty()) {
        return "no context has a next sentence";
    }
    if (!Metric{metric}.isLoss() && metric != "contrastive_accuracy" &&
        choiceCasesOf(judgedCasesOf(cases)).examples.empty()) {
        return concat("these ", cases.world.name(), " transcripts have no simulator to judge sentences");
    }
    return "";
}

/// Asks the model only what the chosen metrics need, and each thing once.
class Inquiry {
public:
    Inquiry(const Predictor& predictor, const Corpus& corpus, const EvaluationOptions& options, const Task& task)
        : predictor_(predictor), record_(predictor.record()), corpus_(corpus), world_(worldOf(corpus)),
          sampling_(options.sampling), task_(task),
          layer_(options.layer.empty() ? record_.settings.layer : options.layer),
          textCases_(answerable(textCasesOf(corpus, world_), record_)), judgedCases_(judgedCasesOf(textCases_)),
          choiceCases_(choiceCasesOf(judgedCases_)), annotated_(annotatedExamplesOf(corpus, world_, layer_)),
          stateCases_(stateCasesOf(corpus, world_, annotated_, layer_)) {}

    const std::string& layer() const { return layer_; }

    /// Throws NotMeasurable unless the run and the data can give the metric.
    void require(const std::string& metric) const {
        if (isAboutStates(metric) ? !record_.abilities.states : !record_.abilities.writesText) {
            throw NotMeasurable(isAboutStates(metric) ? "the run has not learned to write states"
                                                      : "the run has not learned to write the next sentence");
        }
        const std::string obstacle = isAboutStates(metric) ? obstacleToStates(metric, stateCases_, corpus_, layer_)
                                                           : obstacleToText(metric, textCases_);
        if (!obstacle.empty()) {
            throw NotMeasurable(obstacle);
        }
    }

    Warning unjudgedContexts() const {
        const std::size_t count = samples_.empty() ? 0 : textCases_.examples.size() - judgedCases_.examples.size();
        return {"unjudged_contexts", count,
                concat(count, " of ", textCases_.examples.size(),
                       " contexts lack what the judge needs, and are left out of the metrics that use it."),
                "Give them their full state, or their valid sentences."};
    }

    Metric entities() { return entityAccuracy(stateCases_, states()); }
    Metric worlds() { return worldAccuracy(stateCases_, states(), world_); }
    Metric nontrivial() { return nontrivialAccuracy(stateCases_, states(), world_, record_.commonestNontrivialState); }
    Metric facts() {
        return factF1(stateCases_, decoded(),
                      FactReader(corpus_.transcripts, record_.edition).meaningOf(record_.commonestFacts));
    }

    Metric surprise() { return withNoteOnStates(perplexity(textCases_, trueScores())); }
    Metric bits() { return withNoteOnStates(bitsPerByte(textCases_, trueScores())); }

    Metric contrasts() {
        if (const std::vector<StoryPair> pairs = storyPairsOf(corpus_); !pairs.empty()) {
            std::vector<Example> stories;
            for (const StoryPair& pair : pairs) {
                stories.insert(stories.end(), {pair.plausible, pair.implausible});
            }
            return pairAccuracy(corpus_, pairs, trueScoresOf(stories));
        }
        const bool knowsImpossible = !choiceCases_.examples.empty();
        const TextCases& cases = knowsImpossible ? choiceCases_ : textCases_;
        const auto sentences = knowsImpossible ? withImpossibleSentences(corpus_, world_, pool(), sampling_.seed)
                                               : withOtherSteps(corpus_, cases.examples, sampling_.seed);
        return contrastiveAccuracy(cases, predictor_.sentenceScores(corpus_, cases.examples, sentences, task_));
    }

    Metric coherent() { return coherence(judgedCases_, samples(), constantBaseline(judgedCases_, pool(), task_)); }
    Metric recalled() { return recall(judgedCases_, samples(), task_); }

    Metric validNext() {
        if (pool().sentences.empty()) {
            throw NotMeasurable("the judge can read none of the data's sentences");
        }
        return validNextSentence(choiceCases_,
                                 predictor_.likeliestSentences(corpus_, choiceCases_.examples, pool().sentences, task_),
                                 pool());
    }

private:
    Metric withNoteOnStates(Metric metric) const {
        if (record_.abilities.writesStateFirst) {
            metric.note = "Given the model's own state, so not comparable with other runs.";
        }
        return metric;
    }

    const std::vector<std::vector<SentenceScore>>& trueScores() {
        if (trueScores_.empty()) {
            trueScores_ = trueScoresOf(textCases_.examples);
        }
        return trueScores_;
    }

    const std::vector<ParsedState>& decoded() {
        if (decoded_.empty()) {
            decoded_ = predictor_.decodedStates(corpus_, annotated_, task_);
        }
        return decoded_;
    }

    const std::vector<State>& states() {
        if (!states_.empty()) {
            return states_;
        }
        if (world_.stateCandidates().empty()) {
            std::ranges::transform(decoded(), std::back_inserter(states_), &ParsedState::facts);
        } else {
            std::ranges::transform(predictor_.states(corpus_, annotated_, 1, task_), std::back_inserter(states_),
                                   bestState);
        }
        return states_;
    }

    std::vector<std::vector<SentenceScore>> trueScoresOf(const std::vector<Example>& examples) const {
        std::vector<std::vector<std::string>> sentences;
        sentences.reserve(examples.size());
        for (const Example& example : examples) {
            sentences.push_back({trueSentenceOf(corpus_, example)});
        }
        return predictor_.sentenceScores(corpus_, examples, sentences, task_);
    }

    const std::vector<std::vector<Sample>>& samples() {
        if (samples_.empty()) {
            samples_ = predictor_.samples(corpus_, judgedCases_.examples, sampling_, task_);
        }
        return samples_;
    }

    const SentencePool& pool() {
        if (pool_.verdicts.empty()) {
            pool_ = drawSentencePool(corpus_, world_, choiceCases_.examples, sampling_.seed, task_);
        }
        return pool_;
    }

    const Predictor& predictor_;
    const RunRecord& record_;
    const Corpus& corpus_;
    const World& world_;
    SamplingOptions sampling_;
    const Task& task_;
    std::string layer_;
    TextCases textCases_;
    TextCases judgedCases_;
    TextCases choiceCases_;
    std::vector<Example> annotated_;
    std::vector<StateCase> stateCases_;
    std::vector<State> states_;
    std::vector<ParsedState> decoded_;
    std::vector<std::vector<Sample>> samples_;
    std::vector<std::vector<SentenceScore>> trueScores_;
    SentencePool pool_;
};

struct Definition {
    const char* name;
    Metric (Inquiry::*measure)();
};

constexpr std::array definitions{Definition{"perplexity", &Inquiry::surprise},
                                 Definition{"bits_per_byte", &Inquiry::bits},
                                 Definition{"entity_accuracy", &Inquiry::entities},
                                 Definition{"world_accuracy", &Inquiry::worlds},
                                 Definition{"nontrivial_accuracy", &Inquiry::nontrivial},
                                 Definition{"fact_f1", &Inquiry::facts},
                                 Definition{"contrastive_accuracy", &Inquiry::contrasts},
                                 Definition{"coherence", &Inquiry::coherent},
                                 Definition{"recall", &Inquiry::recalled},
                                 Definition{"valid_next_sentence", &Inquiry::validNext}};

} // namespace

std::vector<std::string> metricNames() {
    std::vector<std::string> names;
    std::ranges::transform(definitions, std::back_inserter(names), &Definition::name);
    return names;
}

void requireMetricNames(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (std::ranges::count(metricNames(), name) == 0) {
            throw UsageError(concat("there is no metric \"", name, "\"; the metrics are ", join(metricNames(), ", ")));
        }
    }
}

std::string obstacleToMeasuring(const std::string& metric, const Corpus& corpus, const std::string& layer) {
    const World& world = worldOf(corpus);
    if (!isAboutStates(metric)) {
        return obstacleToText(metric, textCasesOf(corpus, world));
    }
    return obstacleToStates(metric, stateCasesOf(corpus, world, annotatedExamplesOf(corpus, world, layer), layer),
                            corpus, layer);
}

Corpus selectEvaluationSplit(Corpus corpus, std::string split, const RunRecord& record, const Task& task) {
    const auto sizes = splitSizes(corpus);
    if (split == heldOutSplit && !sizes.contains(split)) {
        corpus = selectSplit(std::move(corpus), "train");
        drawSplits(corpus, record.settings.splitSeed, false, record.edition);
        corpus = selectSplit(std::move(corpus), "dev");
        if (sha256(toNativeText(corpus.transcripts)) != record.dev.fingerprint) {
            throw Error("the run did not hold its dev data out of these transcripts");
        }
        return corpus;
    }
    // A reader gives "validation" as "dev", so it is found under that name.
    split = sizes.contains(split) || standardSplit(split).empty() ? split : standardSplit(split);
    if (!split.empty() && !sizes.contains(split)) {
        std::vector<std::string> names{heldOutSplit};
        for (const auto& [name, size] : sizes) {
            names.insert(names.end() - 1, name.empty() ? 0 : 1, name);
        }
        throw Error(concat("no transcript is in the split \"", split, "\"; the choices are ", join(names, ", ")));
    }
    if (split.empty() && sizes.size() > 1) {
        split = sizes.contains("test") ? "test" : "dev";
        task.notice(concat("The data has several splits; this is about \"", split, "\"."));
        addWarning(corpus.warnings, unusedTranscripts(corpus));
    }
    return selectSplit(std::move(corpus), split);
}

Evaluation evaluate(const Predictor& predictor, const Corpus& corpus, const EvaluationOptions& options,
                    const Task& task) {
    requireMetricNames(options.metrics);
    if (!options.layer.empty()) {
        requireLayer(corpus, options.layer);
    }
    const World& world = worldOf(corpus);
    Inquiry inquiry(predictor, corpus, options, task);
    DataCheck check = checkData(predictor, corpus, inquiry.layer(), task);
    Evaluation evaluation{
        {}, examplesOf(corpus, world).size(), check.overlongContexts, check.seenInTraining, std::move(check.warnings)};
    std::vector<std::string> reasons;
    for (const Definition& definition : definitions) {
        const bool isNamed = std::ranges::count(options.metrics, definition.name) > 0;
        try {
            if (isNamed || options.metrics.empty()) {
                inquiry.require(definition.name);
                Metric& metric = evaluation.metrics.emplace_back((inquiry.*definition.measure)());
                metric.version = currentVersion(metric.name, world);
                for (Metric& part : metric.parts) {
                    part.version = metric.version;
                }
            }
        } catch (const NotMeasurable& failure) {
            if (isNamed) {
                throw Error(concat(definition.name, " cannot be measured: ", failure.what()));
            }
            if (std::ranges::count(reasons, failure.what()) == 0) {
                reasons.emplace_back(failure.what());
            }
        }
    }
    if (evaluation.metrics.empty()) {
        throw Error("no metric can be measured: " + join(reasons, ", and "));
    }
    addWarning(evaluation.warnings, inquiry.unjudgedContexts());
    if (const std::vector<std::string> layers = layersOf(corpus);
        options.metrics.empty() && predictor.record().abilities.states && !layers.empty() &&
        std::ranges::count(layers, inquiry.layer()) == 0) {
        addWarning(evaluation.warnings,
                   {"missing_layer", evaluation.contexts,
                    concat("None of the ", evaluation.contexts, " contexts has the run's layer \"", inquiry.layer(),
                           "\", so its states are not scored."),
                    concat("Name one of the data's layers with --layer: ", join(layers, ", "), ".")});
    }
    return evaluation;
}

} // namespace statelens
