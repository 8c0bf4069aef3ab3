#include "analysis/run_comparison.h"

#include "analysis/layer_states.h"
#include "evaluation/change_counter.h"
#include "evaluation/metric_warnings.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

struct RowPairs {
    std::vector<MetricRow> a;
    std::vector<MetricRow> b;
};

PairedFigure pairedFigure(std::string name, const std::string& metric, RowPairs rows) {
    PairedFigure figure{std::move(name), summarise(metric, std::move(rows.a)), summarise(metric, std::move(rows.b))};
    TranscriptPlaces places;
    addTranscriptsOf(figure.a, places);
    figure.difference =
        estimateOfDifference(plusTimes({scoresOf(figure.b, places)}, -1, {scoresOf(figure.a, places)}), figure.a);
    return figure;
}

/// A context's sentences count as right if most of them are.
void addSentenceDisagreements(RunComparison& comparison, const PairedFigure& figure, const Corpus& corpus,
                              const StepIndex& index) {
    const auto isRight = [](const MetricRow& row) { return 2 * row.amount > row.count; };
    const auto inWords = [&](const MetricRow& row) {
        return row.count > 1 ? concat(row.amount, " of ", row.count, " coherent") : isRight(row) ? "right" : "wrong";
    };
    for (std::size_t row = 0; row < figure.a.rows.size(); ++row) {
        const MetricRow& a = figure.a.rows[row];
        const MetricRow& b = figure.b.rows[row];
        if (const std::optional<Example> example = index.find(a.transcript, a.step);
            example && isRight(a) != isRight(b)) {
            const std::vector<Step>& steps = corpus.transcripts[example->transcript].steps;
            comparison.disagreements.push_back({*example, "", figure.name,
                                                a.step + 1 < steps.size() ? steps[a.step + 1].text : "", inWords(a),
                                                inWords(b), isRight(a)});
        }
    }
}

State factsWith(State facts, const std::string& attribute) {
    std::erase_if(facts, [&](const Fact& fact) { return fact.attribute != attribute; });
    return facts;
}

std::string factsInShort(const State& facts) {
    std::vector<std::string> parts;
    for (const Fact& fact : facts) {
        parts.push_back(concat(fact.attribute, ": ", fact.value));
    }
    return parts.empty() ? "no facts" : join(parts, "; ");
}

/// Holds the two runs' states against the gold ones, entity by entity.
class EntityComparison {
public:
    EntityComparison(const Corpus& corpus, std::string layer, RunComparison& comparison)
        : corpus_(corpus), world_(worldOf(corpus)), layer_(std::move(layer)), comparison_(comparison) {}

    void add(const Example& example, const State& a, const State& b) {
        const Transcript& transcript = corpus_.transcripts[example.transcript];
        counter_.advance(world_, transcript, example.step, layer_);
        const FactsByEntity gold(counter_.gold());
        const FactsByEntity ofA(a);
        const FactsByEntity ofB(b);
        const auto addRows = [&](RowPairs& rows, const State& truth, const State& saidByA, const State& saidByB) {
            rows.a.push_back({transcript.id, example.step, saidByA == truth ? 1.0 : 0.0});
            rows.b.push_back({transcript.id, example.step, saidByB == truth ? 1.0 : 0.0});
        };
        for (const auto& [entity, facts] : gold.all()) {
            addRows(byChanges_[counter_.changesOf(entity)], facts, ofA.of(entity), ofB.of(entity));
            std::set<std::string> attributes;
            for (const Fact& fact : facts) {
                if (attributes.insert(fact.attribute).second) {
                    addRows(byAttribute_[fact.attribute], factsWith(facts, fact.attribute),
                            factsWith(ofA.of(entity), fact.attribute), factsWith(ofB.of(entity), fact.attribute));
                }
            }
            if (const bool isARight = ofA.of(entity) == facts; isARight != (ofB.of(entity) == facts)) {
                comparison_.disagreements.push_back({example, entity, metric_name::entityAccuracy, factsInShort(facts),
                                                     factsInShort(ofA.of(entity)), factsInShort(ofB.of(entity)),
                                                     isARight});
            }
        }
    }

    void finish() {
        for (auto& [attribute, rows] : byAttribute_) {
            comparison_.byAttribute.push_back(pairedFigure(attribute, metric_name::entityAccuracy, std::move(rows)));
        }
        for (auto& [changes, rows] : byChanges_) {
            comparison_.byChanges.push_back(
                pairedFigure(concat(changes), metric_name::entityAccuracy, std::move(rows)));
        }
    }

private:
    const Corpus& corpus_;
    const World& world_;
    std::string layer_;
    RunComparison& comparison_;
    ChangeCounter counter_;
    std::map<std::string, RowPairs> byAttribute_;
    std::map<std::size_t, RowPairs> byChanges_;
};

void compareEntities(RunComparison& comparison, const Corpus& corpus, const Evaluation& a, const Evaluation& b,
                     const Task& task) {
    const StepIndex index(corpus);
    std::map<ContextName, const State*> ofB;
    for (const ScoredState& state : b.states) {
        ofB[{state.transcript, state.step}] = &state.facts;
    }
    EntityComparison entities(corpus, a.layer, comparison);
    for (const ScoredState& state : a.states) {
        throwIfStopped(task.stop);
        const auto other = ofB.find({state.transcript, state.step});
        if (const std::optional<Example> example = index.find(state.transcript, state.step);
            example && other != ofB.end()) {
            entities.add(*example, state.facts, *other->second);
        }
    }
    entities.finish();
}

Warnings ownWarnings(const Evaluation& evaluation, const World& world, const std::string& letter) {
    Warnings warnings = warningsOf(evaluation, world);
    for (Warning& warning : warnings) {
        warning.message = concat(letter, ": ", warning.message);
    }
    return warnings;
}

/// What makes the two sides of a figure less alike than they look.
Warnings unlikeSides(const RunComparison& comparison, const Evaluation& a, const Evaluation& b) {
    std::vector<std::string> unlikeMatching;
    std::vector<std::string> unlikeLoss;
    std::vector<std::string> unlikeSamples;
    for (const PairedFigure& figure : comparison.metrics) {
        if (figure.a.matching != figure.b.matching) {
            unlikeMatching.push_back(figure.name);
        }
        const bool differsInNote = a.find(figure.name)->note != b.find(figure.name)->note;
        if (figure.a.isLoss() && (differsInNote || (figure.a.isPerplexity() && figure.a.n != figure.b.n))) {
            unlikeLoss.push_back(figure.name);
        }
        if (figure.name == metric_name::coherence && figure.a.n != figure.b.n) {
            unlikeSamples.emplace_back(metric_name::recall);
        }
    }
    std::vector<std::string> ofOne;
    for (const auto& [own, other] : {std::pair(&a, &b), {&b, &a}}) {
        for (const Metric& metric : own->metrics) {
            if (other->find(metric.name) == nullptr) {
                ofOne.push_back(metric.name);
            }
        }
    }
    Warnings warnings;
    addWarning(warnings,
               {"unequal_matching", unlikeMatching.size(),
                concat("One run is matched exactly and the other loosely, in ", join(unlikeMatching, ", "), "."),
                "Match both loosely."});
    addWarning(warnings, {"incomparable_loss", unlikeLoss.size(),
                          concat("The runs have different tokens, or only one reads its own state first, so ",
                                 join(unlikeLoss, " and "), " cannot be compared."),
                          "Go by bits_per_byte for different tokens, and by the other metrics otherwise."});
    addWarning(warnings, {"unequal_samples", unlikeSamples.size(),
                          "The runs have different numbers of sentences, and recall grows with their number.",
                          "Measure both with the smaller number of samples."});
    addWarning(warnings,
               {"unshared_metrics", ofOne.size(), concat("Only one of the runs gives ", join(ofOne, ", "), "."),
                "Evaluate that run for them."});
    return warnings;
}

} // namespace

RunComparison compareRuns(const Corpus& corpus, const Evaluation& a, const Evaluation& b, const Task& task) {
    const StepIndex index(corpus);
    const bool shareLayer = a.layer == b.layer;
    RunComparison comparison;
    if (shareLayer) {
        compareEntities(comparison, corpus, a, b, task);
    }
    std::set<ContextName> unpaired;
    std::size_t ofOtherLayers = 0;
    for (const Metric& metric : a.metrics) {
        const Metric* other = b.find(metric.name);
        if (other != nullptr && isAboutStates(metric.name) && !shareLayer) {
            ++ofOtherLayers;
            continue;
        }
        if (other == nullptr) {
            continue;
        }
        CommonRows common = commonRowsOf({&metric, other});
        unpaired.merge(common.unpaired);
        RowPairs rows{std::move(common.rows[0]), std::move(common.rows[1])};
        if (rows.a.empty()) {
            continue;
        }
        PairedFigure& figure = comparison.metrics.emplace_back(pairedFigure(metric.name, metric.name, std::move(rows)));
        figure.a.matching = metric.matching;
        figure.b.matching = other->matching;
        if (!isAboutStates(metric.name) && !metric.isLoss() && metric.name != metric_name::recall) {
            addSentenceDisagreements(comparison, figure, corpus, index);
        }
    }
    if (comparison.metrics.empty()) {
        throw Error(shareLayer ? "the two runs share no metric on any context"
                               : concat("the two runs share no metric: one is held against the layer \"", a.layer,
                                        "\" and the other against \"", b.layer, '"'));
    }
    const World& world = worldOf(corpus);
    for (const Warnings& more :
         {ownWarnings(a, world, "A"), ownWarnings(b, world, "B"), unlikeSides(comparison, a, b)}) {
        addWarnings(comparison.warnings, more);
    }
    addWarning(comparison.warnings, unpairedContexts(unpaired.size()));
    addWarning(comparison.warnings, {"unequal_layers", ofOtherLayers,
                                     concat("A is held against the layer \"", a.layer, "\" and B against \"", b.layer,
                                            "\", so their states are not compared."),
                                     "Name one for both with compare-runs --layer."});
    return comparison;
}

} // namespace statelens
