#include "console.h"
#include "inputs.h"

#include "formats/formats.h"
#include "support/files.h"
#include "worlds/world.h"

#include <memory>
#include <set>

namespace statelens::cli {
namespace {

constexpr const char* pathHelp = "A file or folder of transcripts in any supported format; - is standard input";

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

Json summaryOf(const Corpus& corpus) {
    std::set<std::string> domains;
    for (const Transcript& transcript : corpus.transcripts) {
        domains.insert(transcript.domain);
    }
    auto splits = splitSizes(corpus);
    splits.erase("");
    return {{"format", corpus.format},
            {"transcripts", corpus.transcripts.size()},
            {"steps", stepCount(corpus)},
            {"layers", layersOf(corpus)},
            {"warnings", corpus.warnings},
            {"domains", domains},
            {"splits", splits}};
}

std::string inWords(const Json& value) {
    if (!value.is_structured()) {
        return value.is_string() ? value.get<std::string>() : value.dump();
    }
    std::vector<std::string> parts;
    for (const auto& item : value.items()) {
        parts.push_back((value.is_object() ? item.key() + " " : "") + inWords(item.value()));
    }
    return parts.empty() ? "none" : join(parts, ", ");
}

} // namespace

Command inspectCommand() {
    struct Arguments {
        std::string path;
        bool json = false;
    };
    const auto given = std::make_shared<Arguments>();
    return {"inspect",
            "Say what a file or folder of transcripts holds",
            "alchemy-dev.tsv --json",
            {required(text("PATH", "PATH", given->path, pathHelp)), toggle("--json", given->json, "Print JSON")},
            [given](const Task& task) {
                const Json summary = summaryOf(readCorpus(inputPath(given->path), task));
                if (given->json) {
                    print(toJsonLine(summary));
                    return;
                }
                for (const auto& item : summary.items()) {
                    print(concat(item.key(), ": ", inWords(item.value()), "\n"));
                }
            }};
}

Command convertCommand() {
    struct Arguments {
        std::string path;
        std::string output;
    };
    const auto given = std::make_shared<Arguments>();
    return {"convert",
            "Write transcripts in the native format",
            "alchemy-dev.tsv -o dev.jsonl",
            {required(text("PATH", "PATH", given->path, pathHelp)), outputOption(given->output)},
            [given](const Task& task) { writeTranscripts(loadCorpus(given->path, task).transcripts, given->output); }};
}

Command generateCommand() {
    struct Arguments {
        std::string domain;
        std::int64_t count = 100;
        std::int64_t seed = 1;
        std::string output;
    };
    std::vector<std::string> domains = domainNames();
    std::erase_if(domains, [](const std::string& name) { return !worldNamed(name).hasSimulator(); });
    const auto given = std::make_shared<Arguments>();
    return {"generate",
            "Make new transcripts with their states",
            "alchemy --count 1000 --seed 1 -o train.jsonl",
            {required(choice("DOMAIN", domains, given->domain, "The world to simulate")),
             number("--count", given->count, 1, 200'000, "How many transcripts; 100 by default"),
             number("--seed", given->seed, 0, largestSeed, "The same seed gives the same transcripts; 1 by default"),
             outputOption(given->output)},
            [given](const Task& task) {
                const auto transcripts = generateTranscripts(worldNamed(given->domain), given->count, given->seed);
                throwIfStopped(task.stop);
                writeTranscripts(transcripts, given->output);
            }};
}

} // namespace statelens::cli
