#include "console.h"
#include "inputs.h"

#include "corpus/state_json.h"
#include "evaluation/data_warnings.h"
#include "evaluation/evaluate.h"
#include "evaluation/evaluation_file.h"
#include "evaluation/metric_warnings.h"
#include "evaluation/state_metrics.h"
#include "training/cuts.h"

#include <iomanip>
#include <memory>

namespace statelens::cli {
namespace {

struct RunArguments {
    std::string run;
    std::string data;
    std::string split;
    std::string layer;
    std::int64_t samples = 5;
    std::int64_t seed = 1;
    std::int64_t maxTokens = 0;
    double temperature = 1;
    ComputeChoice compute;
    ReadOptions reading;

    std::string metrics;
    bool json = false;
    bool rows = false;
    std::int64_t alternatives = 3;

    SamplingOptions sampling() const {
        return {static_cast<std::size_t>(samples), temperature, static_cast<std::uint64_t>(seed),
                static_cast<std::size_t>(maxTokens)};
    }
};

void addSharedOptions(Command& command, RunArguments& given, std::int64_t leastSamples) {
    command.options.insert(
        command.options.begin(),
        {required(text("RUN", "RUN", given.run, "A run folder")),
         required(text("--data", "PATH", given.data, "The transcripts to ask about")),
         text("--split", "NAME", given.split,
              "Of data with several splits; by default test, or else dev. held-out is what a run without dev data set "
              "aside"),
         text("--layer", "NAME", given.layer, "The annotation layer to compare with; by default the run's"),
         number("--samples", given.samples, leastSamples, 100, "Next sentences for each context; 5 by default"),
         real("--temperature", given.temperature, 0, 10, "Of sampling; 1 by default, and 0 is greedy"),
         number("--max-tokens", given.maxTokens, 1, 1024, "The longest sample; 64 by default, and 320 in TextWorld"),
         number("--seed", given.seed, 0, largestSeed, "Fixes samples and distractors; 1 by default")});
    given.compute.addOptionsTo(command);
    addReadOptions(command, given.reading);
}

std::string tableOf(const Evaluation& evaluation) {
    std::ostringstream table;
    const auto addRow = [&](const auto& name, const auto& value, const auto& interval, const auto& n,
                            const auto& baseline) {
        table << std::left << std::setw(24) << name << std::right << std::setw(8) << value << std::setw(20) << interval
              << std::setw(9) << n << std::setw(10) << baseline << '\n';
    };
    addRow("metric", "value", "95% interval", "n", "baseline");
    const auto addMetric = [&](const std::string& indent, const Metric& metric) {
        addRow(indent + metric.name, formatValue(metric, metric.value), formatInterval(metric, metric.interval),
               metric.n, metric.baseline ? formatValue(metric, *metric.baseline) : "-");
    };
    for (const Metric& metric : evaluation.metrics) {
        addMetric("", metric);
        for (const Metric& part : metric.parts) {
            addMetric("  ", part);
        }
    }
    for (const Metric& metric : evaluation.metrics) {
        table << (metric.note.empty() ? "" : concat("\n", metric.name, ": ", metric.note, "\n"));
    }
    table << "\nThe intervals are over transcripts. They leave out the seed, since this is one run.\n";
    return table.str();
}

void evaluateRun(const RunArguments& given, const Task& task) {
    EvaluationOptions options{.sampling = given.sampling(), .layer = given.layer};
    for (const std::string_view name : split(given.metrics, ",")) {
        if (!trim(name).empty()) {
            options.metrics.emplace_back(trim(name));
        }
    }
    requireMetricNames(options.metrics);
    const RunFolder run = runWithWeights(given.run, task);
    const Corpus corpus = loadDataFor(run.read(), given.data, given.split, given.reading, task);
    Evaluation evaluation =
        evaluate(Predictor(run, given.compute.resolve(run.model(), task), task), corpus, options, task);
    evaluation.warnings = warningsOf(evaluation, worldOf(corpus));
    announce(evaluation.warnings, task);
    print(given.json || given.rows ? toJsonLine(toJson(evaluation, given.rows)) : tableOf(evaluation));
}

Json stateToJson(const StatePrediction& prediction, const World& world, const State* gold) {
    const auto alternativeToJson = [](const StateAlternative& alternative) {
        return Json{{"facts", factsToJson(alternative.facts)},
                    {"probability", alternative.probability ? Json(*alternative.probability) : Json()}};
    };
    Json state = Json::object();
    const FactsByEntity annotated(gold != nullptr ? *gold : State());
    for (const EntityPrediction& entity : prediction) {
        Json& json = state[entity.entity] = alternativeToJson(entity.alternatives.front());
        if (gold != nullptr) {
            const State& facts = annotated.of(entity.entity);
            const std::optional<bool> isRight =
                isEntityRight(world, entity.entity, facts, entity.alternatives.front().facts);
            json["gold"] = factsToJson(facts);
            json["right"] = isRight ? Json(*isRight) : Json();
        }
        std::ranges::transform(entity.alternatives, std::back_inserter(json["alternatives"]), alternativeToJson);
    }
    return state;
}

Json samplesToJson(const std::vector<Sample>& samples) {
    Json list = Json::array();
    for (const Sample& sample : samples) {
        const auto& judgement = sample.judgement;
        list.push_back({{"text", sample.text},
                        {"verdict", judgement ? Json(nameOf(judgement->verdict)) : Json()},
                        {"strict", judgement ? Json(nameOf(sample.strictVerdict)) : Json()},
                        {"reason", judgement ? Json(judgement->reason) : Json()}});
        if (judgement && judgement->isAmbiguous) {
            list.back()["ambiguous"] = true;
        }
    }
    return list;
}

void predictWithRun(const RunArguments& given, const Task& task) {
    const RunFolder run = runWithWeights(given.run, task);
    const Corpus corpus = loadDataFor(run.read(), given.data, given.split, given.reading, task);
    const Predictor predictor(run, given.compute.resolve(run.model(), task), task);
    const RunRecord& record = predictor.record();
    if (!record.abilities.states && !record.abilities.writesText) {
        throw FileError(run.path(), concat("a ", record.settings.method, " run writes neither states nor sentences"));
    }
    const World& world = worldOf(corpus);
    std::vector<Example> examples = examplesOf(corpus, world);
    std::erase_if(examples, [&](const Example& example) {
        return !canRead(record, corpus.transcripts[example.transcript].steps[example.step]);
    });
    if (examples.empty()) {
        throw FileError(given.data, "its transcripts are too short to give a context");
    }
    if (!given.layer.empty()) {
        requireLayer(corpus, given.layer);
    }
    const std::string layer = given.layer.empty() ? record.settings.layer : given.layer;
    announce(checkData(predictor, corpus, layer, task).warnings, task);
    CutFinder cuts(predictor.world(), predictor.language().codec);
    std::vector<StatePrediction> states;
    std::vector<std::vector<Sample>> samples(examples.size());
    if (record.abilities.states) {
        states = predictor.states(corpus, examples, given.alternatives, task);
    }
    if (record.abilities.writesText && given.samples > 0) {
        samples = predictor.samples(corpus, examples, given.sampling(), task);
    }
    for (std::size_t index = 0; index < examples.size(); ++index) {
        const Transcript& transcript = corpus.transcripts[examples[index].transcript];
        const std::size_t step = examples[index].step;
        const State* gold = transcript.steps[step].state(layer);
        Json line{{"transcript", transcript.id},
                  {"step", step},
                  {"state", states.empty() ? Json() : stateToJson(states[index], world, gold)},
                  {"samples", samplesToJson(samples[index])}};
        if (!readsState(record.abilities.source) && cuts.cutsContext(transcript, step)) {
            line["cut"] = true;
        }
        print(toJsonLine(line));
    }
}

} // namespace

Command evaluateCommand() {
    const auto given = std::make_shared<RunArguments>();
    Command command{"evaluate",
                    "Measure a run, with intervals and trivial baselines",
                    "run --data alchemy-dev.tsv --metrics entity_accuracy,coherence\n\nMetrics:\n  " +
                        join(metricNames(), "\n  "),
                    {text("--metrics", "A,B", given->metrics, "By default all that apply to the run and the data"),
                     toggle("--json", given->json, "Print JSON"),
                     toggle("--rows", given->rows, "Print JSON with each context's part in each metric")},
                    [given](const Task& task) { evaluateRun(*given, task); }};
    addSharedOptions(command, *given, 1);
    return command;
}

Command predictCommand() {
    const auto given = std::make_shared<RunArguments>();
    Command command{"predict",
                    "Print each context's state by entity, and judged samples",
                    "run --data alchemy-dev.tsv > predictions.jsonl",
                    {number("--alternatives", given->alternatives, 1, 1000, "States for each entity; 3 by default")},
                    [given](const Task& task) { predictWithRun(*given, task); }};
    addSharedOptions(command, *given, 0);
    return command;
}

} // namespace statelens::cli
