#include "evaluation/baselines.h"

#include "evaluation/coherence.h"
#include "evaluation/state_metrics.h"
#include "training/trivial_states.h"

namespace statelens {
namespace {

/// The canonical form of a state costs more than reading it, so a large corpus is thinned out evenly.
std::vector<Example> atMost(std::vector<Example> examples, std::size_t count) {
    if (examples.size() > count) {
        Random(0).fork("baselines").shuffle(examples);
        examples.resize(count);
        std::ranges::sort(examples);
    }
    return examples;
}

void addStateBaselines(std::vector<Baseline>& baselines, const Corpus& training, const Corpus& data,
                       const std::string& layer, const Task& task) {
    constexpr std::size_t mostContexts = 4000;
    const World& world = worldOf(data);
    DataSplit split{training};
    for (const Example& example : atMost(annotatedExamplesOf(training, world, layer), mostContexts)) {
        split.items.push_back({example, true});
    }
    const CommonestStates commonest = commonestStates(split, world, layer, task);
    const auto cases = stateCasesOf(data, world, atMost(annotatedExamplesOf(data, world, layer), mostContexts), layer);
    const std::vector<State> none(cases.size());
    const auto add = [&](const char* method, const std::function<Metric()>& measure) {
        throwIfStopped(task.stop);
        try {
            const Metric metric = measure();
            baselines.push_back({metric.name, method, metric.baseline.value(), metric.n});
        } catch (const NotMeasurable&) {
            return;
        }
    };
    add("copy the opening state", [&] { return entityAccuracy(cases, none); });
    add("copy the opening state", [&] { return worldAccuracy(cases, none, world); });
    add("the commonest such state", [&] { return nontrivialAccuracy(cases, none, world, commonest.nontrivialState); });
    add("the commonest facts", [&] { return factF1(cases, std::vector<ParsedState>(cases.size()), commonest.facts); });
}

void addJudgedBaselines(std::vector<Baseline>& baselines, const Corpus& data, const Task& task) {
    constexpr std::size_t mostContexts = 100;
    TextCases judged = judgedCasesOf(textCasesOf(data, worldOf(data)));
    judged.examples = atMost(judged.examples, mostContexts);
    const SentencePool pool = drawSentencePool(data, judged.world, choiceCasesOf(judged).examples, 1, task);
    if (pool.sentences.empty()) {
        return;
    }
    const ConstantBaseline constant = constantBaseline(judged, pool, task);
    baselines.push_back(
        {metric_name::coherence, "always write " + constant.quoted(), constant.value, judged.examples.size()});
    const Metric valid = validNextSentence(choiceCasesOf(judged), std::vector<std::size_t>(pool.examples.size()), pool);
    baselines.push_back({valid.name, "a sentence of the pool at random", valid.baseline.value(), valid.n});
}

} // namespace

std::vector<Baseline> trivialBaselines(const Corpus& training, const Corpus& data, const std::string& layer,
                                       const Task& task) {
    std::vector<Baseline> baselines;
    addStateBaselines(baselines, training, data, layer, task);
    addJudgedBaselines(baselines, data, task);
    return baselines;
}

} // namespace statelens
