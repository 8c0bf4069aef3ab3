#include "console.h"
#include "corpus/splits.h"
#include "inputs.h"
#include "support/files.h"
#include "support/text_file.h"
#include "workspace/data_sets.h"
#include "workspace/textworld_recorder.h"
#include "worlds/world.h"

namespace statelens::cli {
namespace {

Option outputOption(std::string& file) {
    return text("-o,--output", "FILE", file, "Where to write; standard output by default");
}

void writeTranscripts(const std::vector<Transcript>& transcripts, const std::string& file) {
    if (file.empty() || file == "-") {
        print(toNativeText(transcripts));
    } else {
        writeFileAtomically(file, toNativeText(transcripts));
    }
}

/// Converting a file into itself is safe only if all that it held can be read from the result.
void requireSourceSurvives(const std::filesystem::path& source, const std::filesystem::path& output,
                           const Corpus& corpus, bool drawsSplits) {
    std::error_code ignored;
    if (output == "-" || !std::filesystem::exists(output, ignored)) {
        return;
    }
    const std::string remedy = "; write to another file";
    for (auto folder = std::filesystem::canonical(output).parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
        if (std::filesystem::equivalent(folder, source, ignored)) {
            throw FileError(output, "is among the files that are being converted, and would be overwritten" + remedy);
        }
    }
    if (!std::filesystem::equivalent(source, output, ignored)) {
        return;
    }
    if (corpus.format != "native") {
        throw FileError(output, concat("is the source, whose ", corpus.format, " format would be lost", remedy));
    }
    try {
        readTextFile(source);
    } catch (const FileError&) {
        throw FileError(output, "is the source, whose packing or encoding would be lost" + remedy);
    }
    // Keys that are not read are written out again.
    if (std::ranges::count(corpus.warnings, "unread_keys", &Warning::kind) < std::ssize(corpus.warnings)) {
        throw FileError(output, "is the source, and what the warnings name would be lost" + remedy);
    }
    if (const auto splits = splitSizes(corpus); drawsSplits && (splits.size() > 1 || !splits.contains(""))) {
        throw FileError(output, "is the source, and its own splits would be lost" + remedy);
    }
}

struct GenerateArguments {
    std::string domain;
    std::string output;
    RecordingOptions recording;
    bool install = false;
    bool sample = false;
    std::int64_t length = 0;
    std::int64_t scramble = 0;
    bool drawsSplits = false;
};

Corpus playTextWorld(const GenerateArguments& given, const Task& task) {
    if (given.sample) {
        Corpus sample = sampleTextWorld(task);
        // The first room, and then each command with its response.
        const std::int64_t mostSteps = 1 + 2 * given.recording.commands;
        for (Transcript& play : sample.transcripts) {
            play.steps.resize(std::min(std::ssize(play.steps), mostSteps));
        }
        return sample;
    }
    try {
        return recordTextWorld(given.recording, task);
    } catch (const TextWorldMissing& missing) {
        if (!given.install && !askUser(concat(missing.what(), " Install it?"))) {
            throw Error(
                concat(missing.what(), " Add --install for that, or --sample for the games that come with StateLens."));
        }
    }
    installTextWorld(task);
    return recordTextWorld(given.recording, task);
}

Corpus generated(const GenerateArguments& given, const Task& task) {
    const std::vector<std::string> builtIn{"alchemy", "textworld", "boxes", "blocks"};
    const bool isBuiltIn = std::ranges::count(builtIn, given.domain) > 0;
    if (std::error_code ignored; !isBuiltIn && !std::filesystem::exists(given.domain, ignored)) {
        throw UsageError(concat('"', given.domain, "\" is neither a world's folder nor one of ", join(builtIn, ", ")));
    }
    if (given.domain == "textworld") {
        if (given.length > 0 || given.scramble > 0) {
            throw UsageError("TextWorld takes --commands, and neither --length nor --scramble");
        }
        return playTextWorld(given, task);
    }
    const TranscriptShape shape{static_cast<std::size_t>(given.length), static_cast<std::size_t>(given.scramble)};
    Corpus corpus = generateCorpus(*openWorld(given.domain), given.recording.count, given.recording.seed, shape, task);
    announce(corpus.warnings, task);
    return corpus;
}

std::vector<Option> textWorldOptions(GenerateArguments& given) {
    RecordingOptions& recording = given.recording;
    std::vector<Option> options{
        number("--plays", recording.playsPerGame, 1, 1000, "Transcripts of each game; 4 by default"),
        number("--lowest-level", recording.lowestLevel, 1, 30, "11 by default; doors start at 11, and keys at 21"),
        number("--highest-level", recording.highestLevel, 1, 30, "23 by default; higher ones are slow to make"),
        number("--commands", recording.commands, 1, 1000, "The most in a transcript; 12 by default"),
        real("--explore", recording.explore, 0, 1, "The chance that a command leaves the walkthrough; 0.7 by default"),
        toggle("--install", given.install, "Install the textworld package if it is missing"),
        toggle("--sample", given.sample, "Write the games that come with StateLens instead; only --commands applies")};
    for (Option& option : options) {
        option.group = "TextWorld";
    }
    return options;
}

} // namespace

Command convertCommand() {
    struct Arguments {
        std::string path;
        std::string output;
        bool drawsSplits = false;
        std::int64_t seed = 0;
        ReadOptions reading;
    };
    const auto given = std::make_shared<Arguments>();
    Command command{
        "convert",
        "Write transcripts in the native format",
        "alchemy-dev.tsv -o dev.jsonl",
        {pathOption(given->path), outputOption(given->output),
         toggle("--draw-splits", given->drawsSplits, "Put 80% in train, 10% in dev and 10% in test, by transcript"),
         number("--seed", given->seed, 0, largestSeed, "Of the splits; 0 by default")},
        [given](const Task& task) {
            Corpus corpus = loadCorpus(given->path, given->reading, task);
            requireSourceSurvives(inputPath(given->path), given->output, corpus, given->drawsSplits);
            if (given->drawsSplits && !drawSplits(corpus, given->seed, true)) {
                throw FileError(given->path, "has too few different transcripts to split");
            }
            writeTranscripts(corpus.transcripts, given->output);
        }};
    addReadOptions(command, given->reading);
    return command;
}

Command wordingCommand() {
    const auto place = std::make_shared<std::string>();
    return {"wording",
            "Check a world, and print its whole wording as a start for wording.json",
            "my-world > draft.json",
            {required(text("WORLD", "WORLD", *place, "A folder with a domain.pddl, or blocks"))},
            [place](const Task&) {
                const WorldFiles files =
                    *place == "blocks" && !isWorldPath(*place) ? blocksWorldFiles() : readWorldFiles(*place);
                print(completeWording(files));
            }};
}

Command generateCommand() {
    const auto given = std::make_shared<GenerateArguments>();
    RecordingOptions& recording = given->recording;
    Command command{
        "generate",
        "Make new transcripts with their states",
        "alchemy --count 1000 --seed 1 -o train.jsonl",
        {required(text("DOMAIN", "WORLD", given->domain,
                       "alchemy, textworld, boxes, blocks, or a folder with a domain.pddl")),
         number("--count", recording.count, 1, 200'000, "How many transcripts; 100 by default"),
         number("--seed", recording.seed, 0, largestSeed, "The same seed gives the same transcripts; 1 by default"),
         number("--length", given->length, 1, 10'000, "Sentences after the opening; 8 by default, and 12 in Boxes"),
         number("--scramble", given->scramble, 0, 10'000,
                "Moves that are made from a problem before the opening is told"),
         toggle("--draw-splits", given->drawsSplits,
                "Put 80% in train, 10% in dev and 10% in test; they share no text, nor of three or more problems any"),
         outputOption(given->output)},
        [given](const Task& task) {
            Corpus corpus = generated(*given, task);
            throwIfStopped(task.stop);
            if (given->drawsSplits && !drawSplits(corpus, given->recording.seed, true)) {
                throw Error("the transcripts are too few or too much alike to split; raise --count or --length");
            }
            writeTranscripts(corpus.transcripts, given->output);
        }};
    std::ranges::move(textWorldOptions(*given), std::back_inserter(command.options));
    return command;
}

} // namespace statelens::cli
