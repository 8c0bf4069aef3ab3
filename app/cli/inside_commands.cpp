#include "console.h"
#include "inputs.h"

#include "analysis/layer_states.h"
#include "interpret/kept_findings.h"
#include "interpret/map_drawing.h"
#include "interpret/sweep.h"
#include "support/files.h"
#include "support/named_kinds.h"

namespace statelens::cli {
namespace {

struct PatchArguments {
    std::string model;
    std::string file;
    std::string site = "residual";
    ComputeChoice compute;
};

/// An empty text or a negative number stands for an option that was not given.
struct InsideArguments {
    std::string run;
    std::string tool;
    std::string data;
    std::string split;
    std::string transcript;
    std::string entity;
    std::int64_t step = -1;
    std::int64_t seed = 1;

    std::string site;
    std::string pairs;
    std::int64_t pair = -1;
    std::int64_t count = -1;

    bool takesTrivial = false;
    std::int64_t cases = -1;
    std::int64_t megabytes = -1;

    std::string newState;
    std::string position;
    std::int64_t depth = -1;
    double strength = -1;
    std::int64_t samples = -1;

    std::string table;
    std::string figure;
    double inches = 6.3;
    AskingChoice asking;
    ReadOptions reading;
};

void printPatching(const PatchArguments& given, const Task& task) {
    const Site site = siteNamed(given.site);
    const LanguageModel language = loadNamedModel(given.model, given.compute, task);
    std::vector<Pair> pairs;
    readPairs(inputPath(given.file), [&](const PairTexts& texts) {
        pairs.push_back(givenPair(language, texts));
        const std::size_t length = pairs.back().tokens.clean.size();
        if (site != Site::Head && length != pairs.front().tokens.clean.size()) {
            throw Error(concat("its texts have ", length, " tokens and the first line's ",
                               pairs.front().tokens.clean.size(), ", and a mean by position needs equal lengths"));
        }
    });
    const MeanSweep sweep = meanSweep(language.model, pairs, site, task);
    announce(sweep.warnings, task);
    print(toJsonLine(toJson(sweep)));
}

Corpus dataOf(const InsideArguments& given, const RunFolder& run, const Task& task) {
    if (given.data.empty()) {
        throw UsageError("name the transcripts with --data");
    }
    return given.split.empty() ? readCorpus(inputPath(given.data), task, given.reading)
                               : loadDataFor(run.read(), given.data, given.split, given.reading, task);
}

std::optional<EntityAt> cellIn(const Corpus& corpus, const InsideArguments& given) {
    if (given.transcript.empty() && given.step < 0) {
        return std::nullopt;
    }
    if (given.transcript.empty() || given.step < 0 || given.entity.empty()) {
        throw UsageError("a cell is named by --transcript, --step and --entity together");
    }
    const std::optional<Example> example = StepIndex(corpus).find(given.transcript, given.step);
    if (!example) {
        throw FileError(given.data, concat("has no transcript \"", given.transcript, "\" with a step ", given.step));
    }
    return EntityAt{*example, given.entity};
}

/// A user who gives an option expects it to count, so one that would not is refused.
void requireEffect(const InsideArguments& given, Tool tool) {
    struct Use {
        const char* option;
        bool isGiven;
        bool counts;
    };
    const bool patches = tool == Tool::Patching;
    const bool steers = tool == Tool::Steering;
    const bool readsData = given.pairs.empty();
    const bool hasCell = !given.transcript.empty();
    const std::array uses{Use{"--pairs", !readsData, patches},
                          Use{"--data", !given.data.empty(), readsData},
                          Use{"--split", !given.split.empty(), readsData},
                          Use{"--transcript", hasCell, readsData && tool != Tool::Probes},
                          Use{"--step", given.step >= 0, readsData && tool != Tool::Probes},
                          Use{"--entity", !given.entity.empty(), readsData && tool != Tool::Probes},
                          Use{"--site", !given.site.empty(), patches},
                          Use{"--pair", given.pair >= 0, patches && hasCell},
                          Use{"--count", given.count >= 0, patches && readsData && !hasCell},
                          Use{"--all-cases", given.takesTrivial, tool == Tool::Probes},
                          Use{"--cases", given.cases >= 0, tool == Tool::Probes || steers},
                          Use{"--megabytes", given.megabytes >= 0, tool == Tool::Probes || steers},
                          Use{"--to", !given.newState.empty(), steers},
                          Use{"--at", !given.position.empty(), steers},
                          Use{"--after-layers", given.depth >= 0, steers},
                          Use{"--strength", given.strength >= 0, steers},
                          Use{"--samples", given.samples >= 0, steers}};
    for (const Use& use : uses) {
        if (use.isGiven && !use.counts) {
            throw UsageError(concat(use.option, " would have no effect on ", given.tool, " with these options"));
        }
    }
    if (!given.figure.empty() && !asciiLower(given.figure).ends_with(".svg")) {
        throw UsageError("--figure writes an .svg file; the window also exports PDF and PNG");
    }
}

template <typename Target>
void takeIfGiven(Target& target, std::int64_t given) {
    if (given >= 0) {
        target = static_cast<std::size_t>(given);
    }
}

Inquiry inquiryOf(const InsideArguments& given) {
    Inquiry inquiry{.tool = kindNamed<Tool>(toolNames(), given.tool, "tool"),
                    .seed = static_cast<std::uint64_t>(given.seed),
                    .sweptEntity = given.entity,
                    .takesTrivial = given.takesTrivial,
                    .steering = {.newState = given.newState}};
    requireEffect(given, inquiry.tool);
    if (!given.site.empty()) {
        inquiry.site = siteNamed(given.site);
    }
    if (!given.position.empty()) {
        inquiry.steering.position = kindNamed<Position>(positionNames(), given.position, "position");
    }
    if (given.strength >= 0) {
        inquiry.steering.strengths = {given.strength};
    }
    takeIfGiven(inquiry.pair, given.pair - 1);
    takeIfGiven(inquiry.mostPairs, given.count);
    takeIfGiven(inquiry.mostCases, given.cases);
    takeIfGiven(inquiry.mostMegabytes, given.megabytes);
    takeIfGiven(inquiry.steering.depth, given.depth);
    takeIfGiven(inquiry.steering.samples, given.samples);
    return inquiry;
}

/// It is checked before the model is loaded, or its server is called.
RunFolder runToOpen(const std::string& folder, const Task& task) {
    if (const std::string obstacle = obstacleToOpening(RunFolder(folder).read()); !obstacle.empty()) {
        throw FileError(folder, "cannot be looked into: " + obstacle);
    }
    return runWithWeights(folder, task);
}

void printFinding(const InsideArguments& given, const Task& task) {
    constexpr double pixelsPerInch = 96;
    Inquiry inquiry = inquiryOf(given);
    const RunFolder run = runToOpen(given.run, task);
    const Corpus corpus = given.pairs.empty() ? dataOf(given, run, task) : Corpus();
    inquiry.cell = cellIn(corpus, given);
    if (!given.pairs.empty()) {
        inquiry.givenPairs = readPairs(inputPath(given.pairs));
    }
    const Finding finding = inquireAndKeep(*given.asking.open(run, task), corpus, inquiry, task);
    announce(finding.warnings, task);
    print(toJsonLine(toJson(finding)));
    if (!given.table.empty()) {
        writeFileAtomically(given.table, toCsv(tidyTable(finding)));
    }
    if (!given.figure.empty()) {
        const MapLook look{.width = given.inches * pixelsPerInch, .typeSize = 10, .title = finding.title};
        writeFileAtomically(given.figure, MapDrawing(finding, look).svg());
    }
}

void printPairs(const InsideArguments& given, const Task& task) {
    const RunFolder run = runToOpen(given.run, task);
    const Corpus corpus = dataOf(given, run, task);
    const std::optional<EntityAt> cell = cellIn(corpus, given);
    if (cell && given.count >= 0) {
        throw UsageError(concat("--count is for a whole split; a cell offers up to ", pairsOfferedForCell, " pairs"));
    }
    const std::unique_ptr<Predictor> predictor = given.asking.open(run, task);
    const auto seed = static_cast<std::uint64_t>(given.seed);
    announce(corpus.warnings, task);
    std::vector<JudgedPair> pairs;
    if (cell) {
        requireCell(corpus, *cell, layerToInspect(predictor->record(), corpus));
        pairs = pairsOfCell(*predictor, corpus, cell->example, cell->entity, pairsOfferedForCell, seed, task);
    } else {
        std::size_t count = Inquiry().mostPairs;
        takeIfGiven(count, given.count);
        const PairDraw draw = pairsOfCorpus(*predictor, corpus, given.entity, count, seed, task);
        announce(draw.warnings, task);
        for (const Pair& pair : draw.pairs) {
            task.advance({"Asking the model", std::ssize(pairs), std::ssize(draw.pairs)});
            pairs.push_back({pair, preferenceOf(predictor->opened().language.model, pair, task)});
        }
    }
    for (const JudgedPair& one : pairs) {
        print(toJsonLine(toJson(one.pair, one.preference)));
    }
    const auto apart = std::ranges::count_if(pairs, [](const JudgedPair& one) { return one.preference.tellsApart(); });
    task.notice(concat("The model tells ", apart, " of ", pairs.size(), " pairs apart."));
}

/// Adds the options that say which run, data and cell are meant.
Command aboutCell(Command command, InsideArguments& given) {
    command.options.insert(
        command.options.begin(),
        {required(text("RUN", "RUN", given.run, "A run folder")),
         text("--data", "PATH", given.data, "The transcripts to ask about"),
         text("--split", "NAME", given.split, "By default all of the data; held-out is what the run set aside"),
         text("--transcript", "ID", given.transcript, "With --step and --entity, one cell; by default the whole split"),
         number("--step", given.step, 0, 100'000, "The context's last step"),
         text("--entity", "NAME", given.entity, "As the states call it"),
         number("--count", given.count, 1, 100'000, "The most pairs of a whole split; 100 by default"),
         number("--seed", given.seed, 0, largestSeed, "Of all that is drawn; 1 by default")});
    given.asking.compute.addOptionsTo(command);
    addReadOptions(command, given.reading);
    return command;
}

} // namespace

Command patchCommand() {
    const auto given = std::make_shared<PatchArguments>();
    Command command{
        "patch",
        "Put clean activations into a corrupted pass, and print what each restores",
        "--model openai-community/gpt2 pairs.jsonl --site head",
        {required(text("--model", "MODEL", given->model, "A Hugging Face name, a model folder or a run folder")),
         required(text("FILE", "FILE", given->file,
                       R"(Lines of {"clean", "corrupted", "answer", "foil"}; - is standard input)")),
         choice("--site", siteNames(), given->site, "What is patched; residual by default")},
        [given](const Task& task) { printPatching(*given, task); }};
    given->compute.addOptionsTo(command);
    return command;
}

Command pairsCommand() {
    const auto given = std::make_shared<InsideArguments>();
    return aboutCell({"pairs",
                      "Print minimal pairs that the simulator makes, and whether the run tells each apart",
                      "run --data dev.jsonl --transcript a --step 2 --entity 'beaker 3'",
                      {},
                      [given](const Task& task) { printPairs(*given, task); }},
                     *given);
}

Command insideCommand() {
    const auto given = std::make_shared<InsideArguments>();
    std::vector<std::string> steeredPositions = positionNames();
    steeredPositions.resize(positionsInText);
    Command command{"inside",
                    "Find where in its network a run holds or loses a state",
                    "run --tool patching --data dev.jsonl --figure patching.svg",
                    {required(choice("--tool", toolNames(), given->tool, "What to do")),
                     text("--table", "FILE", given->table, "Also write the map as a tidy CSV table"),
                     text("--figure", "FILE", given->figure, "Also draw it as SVG"),
                     real("--inches", given->inches, 2, 20, "The figure's width; 6.3 by default")},
                    [given](const Task& task) { printFinding(*given, task); }};
    addGroup(command, "Patching",
             {choice("--site", siteNames(), given->site, "What is patched; residual by default"),
              number("--pair", given->pair, 1, pairsOfferedForCell, "Which of the cell's pairs; the first by default"),
              text("--pairs", "FILE", given->pairs, "Your own pairs, as for patch, in place of --data")});
    addGroup(
        command, "Probes",
        {toggle("--all-cases", given->takesTrivial, "Also take states that are the opening's, or empty"),
         number("--cases", given->cases, 20, 1'000'000, "The most cases; 4000 by default"),
         number("--megabytes", given->megabytes, 1, 1'000'000, "The most memory for activations; 1000 by default")});
    addGroup(command, "Steering",
             {text("--to", "STATE", given->newState, "In the world's words; by default the commonest other state"),
              choice("--at", steeredPositions, given->position, "Where the vector is added; mention by default"),
              number("--after-layers", given->depth, 0, 1000, "By default half of those that read the text"),
              real("--strength", given->strength, 0, 1000, "1 is just enough for the probe; by default 1, 4 and 16"),
              number("--samples", given->samples, 10, 10'000, "For each way of steering; 200 by default")});
    return aboutCell(std::move(command), *given);
}

} // namespace statelens::cli
