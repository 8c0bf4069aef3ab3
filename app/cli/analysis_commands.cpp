#include "console.h"
#include "inputs.h"

#include "analysis/agreement.h"
#include "analysis/sample_cases.h"
#include "analysis/splice.h"
#include "analysis/state_errors.h"

namespace statelens::cli {
namespace {

struct Arguments {
    std::string run;
    std::string data;
    std::string other;
    std::string layer = automaticLayer;
    std::string otherLayer = automaticLayer;
    std::string split;
    std::string transcript;
    std::string donor;
    std::string entity;
    std::int64_t step = 0;
    std::int64_t donorStep = -1;
    bool json = false;
    AskingChoice asking;
    ReadOptions reading;
};

LayerStates layerOf(const Corpus& corpus, const Corpus& source, const std::string& wanted, const std::string& path) {
    const std::string layer = resolveLayer(source, wanted);
    if (const auto layers = layersOf(source); std::ranges::count(layers, layer) == 0) {
        throw FileError(path, concat("has no layer \"", layer, "\"",
                                     layers.empty() ? "" : "; its layers are " + join(layers, ", ")));
    }
    return statesOfLayer(corpus, source, layer);
}

void compareLayers(const Arguments& given, const Task& task) {
    if (given.other.empty() && given.otherLayer == automaticLayer) {
        throw UsageError("name what to compare with, by --with, --with-layer or both");
    }
    const Corpus corpus = loadCorpus(given.data, given.reading, task);
    const LayerStates reference = layerOf(corpus, corpus, given.layer, given.data);
    const LayerStates other = given.other.empty() ? layerOf(corpus, corpus, given.otherLayer, given.data)
                                                  : layerOf(corpus, loadCorpus(given.other, given.reading, task),
                                                            given.otherLayer, given.other);
    const Agreement agreement = measureAgreement(worldOf(corpus), reference, other,
                                                 matchingNamed(given.asking.matching).value_or(Matching::Exact), task);
    if (agreement.steps == 0) {
        throw Error("no step is annotated in both; transcripts pair up by their id or their text");
    }
    print(toJsonLine(toJson(agreement, corpus)));
}

void printErrors(const Arguments& given, const Task& task) {
    constexpr std::size_t suggestions = 50;
    const RunFolder run = runWithWeights(given.run, task);
    const Corpus corpus = given.split.empty() ? readCorpus(inputPath(given.data), task, given.reading)
                                              : loadDataFor(run.read(), given.data, given.split, given.reading, task);
    const std::unique_ptr<Predictor> predictor = given.asking.open(run, task);
    const Survey survey = surveyRun(*predictor, corpus, "", task);
    if (survey.contexts.empty()) {
        throw FileError(given.data, "has no context that the run can read");
    }
    announce(survey.warnings, task);
    Json json{{"contexts", survey.contexts.size()},
              {"warnings", toJson(survey.warnings)},
              {"faults", Json::object()},
              {"matching", nameOf(predictor->matching())}};
    const World& world = worldOf(corpus);
    for (const SurveyedContext& context : survey.contexts) {
        for (const SurveyedSample& sample : context.samples) {
            if (const std::string fault = faultOf(sample); !fault.empty()) {
                json["faults"][fault] = json["faults"].value(fault, 0) + 1;
            }
        }
    }
    for (const char* list : {"quadrants", "transcripts", "entities", "by_changes", "annotate_next"}) {
        json[list] = Json::array();
    }
    for (const auto& [quadrant, count] : findCases(world, survey, nullptr, {}).quadrants) {
        json["quadrants"].push_back(
            {{"state_right", quadrant.isStateRight}, {"coherent", quadrant.isCoherent}, {"samples", count}});
    }
    json["coherence_by_state"] = Json::array();
    for (const auto& [isStateRight, metric] : coherenceByState(survey, corpus)) {
        Json& entry =
            json["coherence_by_state"].emplace_back(Json{{"state_right", isStateRight}, {"value", metric.value}});
        putInterval(entry, metric.interval);
        entry["n"] = metric.n;
    }
    const StateErrors errors = stateErrorsOf(survey, corpus);
    for (const auto& [list, tallies] :
         {std::pair("transcripts", &errors.transcripts), {"entities", &errors.entities}}) {
        for (const ErrorTally& tally : *tallies) {
            json[list].push_back({{"name", tally.name}, {"wrong", tally.wrong}, {"states", tally.total}});
        }
    }
    for (const auto& [changes, metric] : errors.accuracyByChanges) {
        Json& entry = json["by_changes"].emplace_back(Json{{"changes", changes}, {"value", metric.value}});
        putInterval(entry, metric.interval);
        entry["n"] = metric.n;
    }
    for (const SurveyedContext* context :
         leastCertain(survey, statesOfLayer(corpus, corpus, predictor->record().settings.layer), suggestions)) {
        json["annotate_next"].push_back({{"transcript", corpus.transcripts[context->example.transcript].id},
                                         {"step", context->example.step},
                                         {"probability", context->state->probability.value()}});
    }
    print(toJsonLine(json));
}

void printSplice(const Arguments& given, const Task& task) {
    const Corpus corpus = loadCorpus(given.data, given.reading, task);
    const auto contextAt = [&, index = StepIndex(corpus)](const std::string& id, std::int64_t step) {
        const auto example = index.find(id, step);
        if (!example) {
            throw FileError(given.data, concat("has no transcript \"", id, "\" with a step ", step));
        }
        return ContextAt{corpus.transcripts[example->transcript], example->step};
    };
    const ContextAt context = contextAt(given.transcript, given.step);
    const ContextAt donor = contextAt(given.donor, given.donorStep < 0 ? given.step : given.donorStep);
    const RunFolder run = runWithWeights(given.run, task);
    print(toJsonLine(toJson(spliceEntity(*given.asking.open(run, task), context, donor, given.entity, task))));
}

void printPrompts(const Arguments& given, const Task& task) {
    const Corpus corpus = loadCorpus(given.data, given.reading, task);
    const std::string id = given.transcript.empty() ? corpus.transcripts.front().id : given.transcript;
    const std::optional<Example> example = StepIndex(corpus).find(id, given.step);
    if (!example) {
        throw FileError(given.data, concat("has no transcript \"", id, "\" with a step ", given.step));
    }
    const RunFolder run(given.run);
    if (const std::string method = run.read().settings.method; methodNamed(method).kind != MethodKind::Prompted) {
        throw FileError(run.path(), concat("is a run of ", method,
                                           ", which has no prompt; input shows what a trained model reads"));
    }
    for (const ShownPrompt& prompt : given.asking.open(run, task)->prompts(corpus, *example, task)) {
        if (given.json) {
            print(toJsonLine({{"question", prompt.question},
                              {"text", prompt.text},
                              {"messages", prompt.messages},
                              {"ids", prompt.ids.empty() ? Json() : Json(prompt.ids)},
                              {"examples", prompt.examples},
                              {"cut", prompt.isCut}}));
        } else {
            print(printable(concat("== ", describe(prompt), "\n", prompt.text, "\n\n")));
        }
    }
}

Command aboutRun(Command command, Arguments& given) {
    command.options.insert(command.options.begin(),
                           {required(text("RUN", "RUN", given.run, "A run folder")),
                            required(text("--data", "PATH", given.data, "The transcripts to ask about"))});
    given.asking.addOptionsTo(command);
    addReadOptions(command, given.reading);
    return command;
}

} // namespace

Command compareCommand() {
    const auto given = std::make_shared<Arguments>();
    Command command{"compare",
                    "Measure how far two annotations of the same transcripts agree",
                    "games.jsonl --layer full --with-layer belief",
                    {pathOption(given->data),
                     text("--layer", "NAME", given->layer, "The reference; by default the main layer"),
                     text("--with", "PATH", given->other, "Another file of the same transcripts"),
                     text("--with-layer", "NAME", given->otherLayer, "The layer to hold against the reference"),
                     choice("--matching", {"exact", "loose"}, given->asking.matching,
                            "loose ignores case, articles, spacing and final punctuation; exact by default")},
                    [given](const Task& task) { compareLayers(*given, task); }};
    addReadOptions(command, given->reading);
    return command;
}

Command errorsCommand() {
    const auto given = std::make_shared<Arguments>();
    return aboutRun(
        {"errors",
         "Say where a run's states and sentences go wrong, and what to annotate next",
         "run --data alchemy-dev.tsv",
         {text("--split", "NAME", given->split, "By default all of the data; held-out is what the run set aside")},
         [given](const Task& task) { printErrors(*given, task); }},
        *given);
}

Command promptCommand() {
    const auto given = std::make_shared<Arguments>();
    return aboutRun(
        {"prompt",
         "Print exactly what a prompted run gives its model at one step",
         "run --data test.csv --transcript day-3 --step 2",
         {text("--transcript", "ID", given->transcript, "By default the first"),
          number("--step", given->step, 0, 100'000, "The context's last step; 0 by default"),
          toggle("--json", given->json, "Print a line of JSON for each prompt, with its messages and token ids")},
         [given](const Task& task) { printPrompts(*given, task); }},
        *given);
}

Command spliceCommand() {
    constexpr std::int64_t lastStep = 100'000;
    const auto given = std::make_shared<Arguments>();
    return aboutRun({"splice",
                     "Swap in one entity's encoder vectors from another context, and score continuations",
                     "run --data dev.jsonl --transcript a --step 2 --donor b --entity 'beaker 3'",
                     {required(text("--transcript", "ID", given->transcript, "Of the context")),
                      required(number("--step", given->step, 0, lastStep, "At which the context ends")),
                      required(text("--donor", "ID", given->donor, "The transcript that gives the vectors")),
                      number("--donor-step", given->donorStep, 0, lastStep, "By default the same step"),
                      required(text("--entity", "NAME", given->entity, "As the states call it"))},
                     [given](const Task& task) { printSplice(*given, task); }},
                    *given);
}

} // namespace statelens::cli
