#include "evaluation/evaluate.h"

#include "corpus/splits.h"
#include "evaluation/data_warnings.h"
#include "evaluation/evaluator.h"
#include "evaluation/metric_warnings.h"
#include "formats/formats.h"
#include "support/hash.h"

#include "support/lists.h"
#include <algorithm>

namespace statelens {
namespace {

struct Definition {
    const char* name;
    Metric (Evaluator::*measure)();
};

constexpr std::array definitions{Definition{metric_name::perplexity, &Evaluator::measurePerplexity},
                                 Definition{metric_name::bitsPerByte, &Evaluator::measureBitsPerByte},
                                 Definition{metric_name::entityAccuracy, &Evaluator::measureEntityAccuracy},
                                 Definition{metric_name::worldAccuracy, &Evaluator::measureWorldAccuracy},
                                 Definition{metric_name::nontrivialAccuracy, &Evaluator::measureNontrivialAccuracy},
                                 Definition{metric_name::factF1, &Evaluator::measureFactF1},
                                 Definition{metric_name::contrastiveAccuracy, &Evaluator::measureContrastiveAccuracy},
                                 Definition{metric_name::coherence, &Evaluator::measureCoherence},
                                 Definition{metric_name::recall, &Evaluator::measureRecall},
                                 Definition{metric_name::validNextSentence, &Evaluator::measureValidNextSentence}};

/// Why a metric is left out; empty if it is not. What a served or imported run alone cannot give is also noted.
std::string whyLeftOut(const std::string& metric, const Evaluator& evaluator, const RunRecord& record,
                       const EvaluationOptions& options, Evaluation& evaluation) {
    const bool isNamed = !options.metrics.empty();
    const bool isPassedOver = !isNamed && options.passedOver.contains(metric);
    std::string ofRun = isPassedOver ? options.passedOver.at(metric)
                                     : obstacleToMeasuring(metric, record, options.sampling.temperature);
    if (ofRun.empty() && !isNamed && metric == metric_name::validNextSentence &&
        isServerAddress(record.settings.model)) {
        ofRun = "it takes a hundred requests for each context, and is measured on a server only when it is named";
    }
    const std::string ofData = evaluator.obstacleInData(metric);
    if (!ofRun.empty() && ofData.empty() && (isPassedOver || !methodNamed(record.settings.method).trains())) {
        evaluation.notMeasured[metric] = ofRun;
    }
    return ofRun.empty() ? ofData : ofRun;
}

/// A decoding can buy coherence with sameness, so neither figure is given without the other.
std::vector<std::string> wantedMetrics(const EvaluationOptions& options) {
    std::vector<std::string> metrics = options.metrics.empty() ? metricNames() : options.metrics;
    if (options.decoding.decoding == Decoding::Plain) {
        return metrics;
    }
    if (std::ranges::none_of(metrics, isOfSamples)) {
        throw UsageError("a decoding has an effect only on coherence and recall");
    }
    appendOnce(metrics, metric_name::coherence);
    appendOnce(metrics, metric_name::recall);
    return metrics;
}

Warning missingLayer(const Corpus& corpus, const Evaluation& evaluation) {
    const std::vector<std::string> layers = layersOf(corpus);
    const bool isMissing = !layers.empty() && std::ranges::count(layers, evaluation.layer) == 0;
    return {"missing_layer", isMissing ? evaluation.contexts : 0,
            concat("None of the ", evaluation.contexts, " contexts has the run's layer \"", evaluation.layer,
                   "\", so its states are not scored."),
            concat("Name one of the data's layers with --layer: ", join(layers, ", "), ".")};
}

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

std::string obstacleToMeasuring(const std::string& metric, const RunRecord& record, double temperature) {
    return obstacleTo(kindOfMetric(metric).needs, record, temperature);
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
            if (!name.empty()) {
                names.insert(names.end() - 1, name);
            }
        }
        throw Error(concat("no transcript is in the split \"", split, "\"; the choices are ", join(names, ", ")));
    }
    if (split.empty() && sizes.size() > 1) {
        const bool hasAnsweredSplit = !record.answeredSplit.empty() && sizes.contains(record.answeredSplit);
        split = hasAnsweredSplit ? record.answeredSplit : sizes.contains("test") ? "test" : "dev";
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
    const RunRecord& record = predictor.record();
    requireDomainOf(record, corpus);
    const World& world = worldOf(corpus);
    requireDecoding(options.decoding.decoding, record);
    Evaluator evaluator(predictor, corpus, options, task);
    Evaluation evaluation{.contexts = examplesOf(corpus, world).size(), .layer = evaluator.layer()};
    const bool areNamed = !options.metrics.empty();
    std::vector<std::string> reasons;
    const auto leaveOut = [&](const std::string& metric, const std::string& reason) {
        if (std::ranges::count(options.metrics, metric) > 0) {
            throw Error(concat(metric, " cannot be measured: ", reason));
        }
        appendOnce(reasons, reason);
    };
    std::vector<std::string> measurable;
    for (const std::string& metric : wantedMetrics(options)) {
        const std::string obstacle = whyLeftOut(metric, evaluator, record, options, evaluation);
        obstacle.empty() ? measurable.push_back(metric) : leaveOut(metric, obstacle);
    }
    evaluator.prepare(measurable);
    for (const Definition& definition : definitions) {
        try {
            if (std::ranges::count(measurable, definition.name) > 0) {
                Metric& metric = evaluation.metrics.emplace_back((evaluator.*definition.measure)());
                metric.version = currentVersion(metric.name, world);
                for (Metric& part : metric.parts) {
                    part.version = metric.version;
                }
            }
        } catch (const NotMeasurable& failure) {
            // If a server has refused every request, its reason is among the warnings.
            const Warnings warnings = checkData(predictor, corpus, evaluator.layer(), task).warnings;
            const auto refusal = std::ranges::find(warnings, "unanswered_contexts", &Warning::kind);
            leaveOut(definition.name, concat(failure.what(), refusal != warnings.end() ? ". " + refusal->message : ""));
        }
    }
    if (evaluation.metrics.empty()) {
        throw Error("no metric can be measured: " + join(reasons, ", and "));
    }
    if (options.decoding.decoding != Decoding::Plain && evaluation.find(metric_name::coherence) == nullptr) {
        throw Error("the decoding cannot be measured: " + join(reasons, ", and "));
    }
    DataCheck check = checkData(predictor, corpus, evaluator.layer(), task);
    evaluation.overlongContexts = check.cutContexts.size();
    evaluation.seenInTraining = check.seenInTraining;
    evaluation.warnings = std::move(check.warnings);
    evaluation.states = evaluator.scoredStates();
    addWarnings(evaluation.warnings, evaluator.warnings());
    if (!areNamed && record.abilities.states) {
        addWarning(evaluation.warnings, missingLayer(corpus, evaluation));
    }
    return evaluation;
}

} // namespace statelens
