#include "console.h"
#include "run_arguments.h"

#include "answers/answer_lines.h"
#include "corpus/state_json.h"
#include "evaluation/data_warnings.h"
#include "evaluation/evaluate.h"
#include "evaluation/evaluation_file.h"
#include "evaluation/metric_warnings.h"
#include "evaluation/state_metrics.h"

#include <iomanip>
#include <memory>

namespace statelens::cli {
namespace {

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
    for (const std::string& note : notesOf(evaluation)) {
        table << '\n' << note << '\n';
    }
    table << "\nThe intervals are over transcripts. They leave out the seed, since this is one run.\n";
    return table.str();
}

void evaluateRun(const RunArguments& given, const Task& task) {
    EvaluationOptions options = evaluationOptionsOf(given);
    const std::unique_ptr<Predictor> reranker = given.decoding.openReranker(given.asking, task);
    options.decoding = given.decoding.choiceWith(reranker.get());
    const RunFolder run = runWithWeights(given.run, task);
    const Corpus corpus = loadDataFor(run.read(), given.data, given.split, given.reading, task);
    Evaluation evaluation = evaluate(*given.asking.open(run, task), corpus, options, task);
    evaluation.warnings = warningsOf(evaluation, worldOf(corpus));
    announce(evaluation.warnings, task);
    print(given.json || given.rows ? toJsonLine(toJson(evaluation, given.rows)) : tableOf(evaluation));
}

/// Adds to each predicted entity its gold facts, and whether it is right.
void addVerdicts(Json& state, const StatePrediction& prediction, const World& world, const State& gold) {
    const FactsByEntity annotated(gold);
    for (const EntityPrediction& entity : prediction) {
        const State& facts = annotated.of(entity.entity);
        const std::optional<bool> isRight =
            isEntityRight(world, entity.entity, facts, entity.alternatives.front().facts);
        state[entity.entity].update({{"gold", factsToJson(facts)}, {"right", isRight ? Json(*isRight) : Json()}});
    }
}

Json checkToJson(const Sample& sample) {
    constexpr std::array names{"", "passed", "none_passed", "unchecked"};
    Json json{{"check", names.at(static_cast<std::size_t>(sample.check))}, {"turned_down", Json::array()}};
    for (const TurnedDown& other : sample.turnedDown) {
        json["turned_down"].push_back({{"text", other.text}, {"reason", other.reason}});
    }
    return json;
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
        if (sample.check != SampleCheck::None) {
            list.back().update(checkToJson(sample));
        }
    }
    return list;
}

void predictWithRun(const RunArguments& given, const Task& task) {
    const std::unique_ptr<Predictor> reranker = given.decoding.openReranker(given.asking, task);
    const DecodingChoice decoding = given.decoding.choiceWith(reranker.get());
    if (decoding.decoding != Decoding::Plain && given.samples == 0) {
        throw UsageError("--decoding has no effect without samples");
    }
    const RunFolder run = runWithWeights(given.run, task);
    const Corpus corpus = loadDataFor(run.read(), given.data, given.split, given.reading, task);
    const std::unique_ptr<Predictor> predictor = given.asking.open(run, task);
    const RunRecord& record = predictor->record();
    if (!record.abilities.states && !record.abilities.writesText) {
        throw FileError(run.path(), concat("a ", record.settings.method, " run writes neither states nor sentences"));
    }
    requireDecoding(decoding.decoding, record);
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
    const std::string whyNoSamples = obstacleTo(Service::Samples, record, given.temperature);
    const bool hasStates = record.abilities.states.has_value();
    const bool hasSamples = given.samples > 0 && whyNoSamples.empty();
    if (given.samples > 0 && record.abilities.writesText && !hasSamples) {
        task.notice(concat("warning: There are no samples, since ", whyNoSamples, "."));
    }
    const std::vector<Example> none;
    const std::size_t draws = given.samples * (hasPool(decoding.decoding) ? decoding.pool : 1) * examples.size();
    predictor->foretell({hasStates ? examples : none, hasSamples ? examples : none, hasSamples ? draws : 0}, task);
    const StateWishes wishes{
        .alternatives = static_cast<std::size_t>(given.alternatives), .written = true, .layer = layer};
    const StateAnswers states =
        hasStates ? predictor->states(corpus, examples, wishes, task) : StateAnswers(examples.size());
    const auto samples = hasSamples ? decodeSamples(*predictor, corpus, examples, given.sampling(), decoding, task)
                                    : std::vector<std::vector<Sample>>(examples.size());
    const DataCheck check = checkData(*predictor, corpus, layer, task);
    announce(check.warnings, task);
    announce(warningsOfDecoding(samples), task);
    for (std::size_t index = 0; index < examples.size(); ++index) {
        const Transcript& transcript = corpus.transcripts[examples[index].transcript];
        const std::size_t step = examples[index].step;
        const State* gold = transcript.steps[step].state(layer);
        Json line{{"transcript", transcript.id},
                  {"step", step},
                  {"state", nullptr},
                  {"samples", samplesToJson(samples[index])},
                  {"matching", nameOf(predictor->matching())},
                  {"text", transcript.steps[step].text}};
        if (const std::optional<StateAnswer>& answer = states[index]) {
            putState(line, *answer);
            if (gold != nullptr) {
                addVerdicts(line["state"], answer->entities, world, *gold);
            }
        }
        if (check.cutContexts.contains(examples[index])) {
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
    given->decoding.addOptionsTo(command);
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
    given->decoding.addOptionsTo(command);
    return command;
}

} // namespace statelens::cli
