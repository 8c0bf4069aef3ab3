#include "console.h"
#include "corpus/splits.h"
#include "evaluation/audit.h"
#include "hub/model_hub.h"
#include "inputs.h"
#include "training/method.h"
#include "training/model_input.h"
#include "workspace/data_sets.h"

#include <set>

namespace statelens::cli {
namespace {

Json summaryOf(const Corpus& corpus, const Audit& audit) {
    std::set<std::string> domains;
    for (const Transcript& transcript : corpus.transcripts) {
        domains.insert(transcript.domain);
    }
    auto splits = audit.splits;
    splits.erase("");
    std::vector<std::string> warnings = linesOf(corpus.warnings);
    for (const AuditFinding& finding : audit.findings) {
        // The other findings are about the annotations, and these about what a figure on the data would be worth.
        if (finding.count > 0 && (&finding == audit.findings.data() || finding.name.starts_with("overlong"))) {
            warnings.push_back(describe(finding));
        }
    }
    if (const Warning unused = unusedTranscripts(corpus); unused.count > 0) {
        warnings.push_back(describe(unused));
    }
    return {{"format", corpus.format}, {"transcripts", audit.transcripts},
            {"steps", audit.steps},    {"layers", layersOf(corpus)},
            {"warnings", warnings},    {"domains", domains},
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

std::string inspectionText(Json summary, const Audit& audit) {
    constexpr std::size_t casesShown = 3;
    const std::vector<std::string> warnings = summary["warnings"];
    summary.erase("warnings");
    summary["contexts"] = audit.contexts;
    if (audit.pairs > 0) {
        summary["pairs"] = audit.pairs;
    }
    summary["annotated steps"] = audit.annotatedSteps;
    std::string text;
    for (const auto& item : summary.items()) {
        text += concat(item.key(), ": ", inWords(item.value()), "\n");
    }
    for (const std::string& warning : warnings) {
        text += "warning: " + warning + "\n";
    }
    const bool isSampled = audit.sampledTranscripts > 0 && audit.sampledTranscripts < audit.transcripts;
    text += isSampled ? concat("\nAudit, mostly of a sample of ", audit.sampledTranscripts,
                               " transcripts (--whole takes all):\n")
                      : "\nAudit:\n";
    for (const AuditFinding& finding : audit.findings) {
        text += "  " + describe(finding) + "\n";
        for (const AuditCase& one : std::span(finding.cases).first(std::min(casesShown, finding.cases.size()))) {
            text += concat("    ", one.transcript, ", step ", one.step, ": ", one.detail, "\n");
        }
    }
    if (!audit.baselines.empty()) {
        text += concat("\nTrivial baselines", audit.baselineSplit.empty() ? "" : " on " + audit.baselineSplit, ":\n");
    }
    for (const Baseline& baseline : audit.baselines) {
        text += concat("  ", baseline.metric, " ", formatPercent(baseline.value), " (n = ", baseline.n,
                       "): ", baseline.method, "\n");
    }
    return printable(text);
}

struct InputArguments {
    std::string path;
    std::string transcript;
    std::int64_t step = 1;
    TrainingSettings settings{.method = "multitask", .model = tinyModel};
    ReadOptions reading;
};

void printInput(const InputArguments& given, const Task& task) {
    const Corpus corpus = loadCorpus(given.path, given.reading, task);
    const auto transcript = given.transcript.empty()
                                ? corpus.transcripts.begin()
                                : std::ranges::find(corpus.transcripts, given.transcript, &Transcript::id);
    if (transcript == corpus.transcripts.end() || given.step >= std::ssize(transcript->steps)) {
        throw FileError(given.path, concat("has no step ", given.step, " in a transcript \"", given.transcript, '"'));
    }
    TrainingSettings settings = defaultSettings(given.settings.method, given.settings.model);
    settings.layer = resolveLayer(corpus, given.settings.layer);
    for (const InputPart& part :
         modelInput(*transcript, given.step, settings, codecFor(settings, corpus, locateTokenizer, task))) {
        Json line{{"part", part.name}, {"cut", part.isCut}};
        for (const ShownToken& token : part.tokens) {
            line["tokens"].push_back(token.text);
            line["ids"].push_back(token.id);
        }
        print(toJsonLine(line));
    }
}

} // namespace

Command inspectCommand() {
    struct Arguments {
        std::string path;
        bool json = false;
        bool whole = false;
        AuditOptions audit;
        ReadOptions reading;
    };
    const auto given = std::make_shared<Arguments>();
    Command command{
        "inspect",
        "Say what a file or folder of transcripts holds, and audit it",
        "alchemy-dev.tsv --json",
        {pathOption(given->path), toggle("--json", given->json, "Print JSON"),
         toggle("--whole", given->whole, "Audit all of a large corpus, not a sample"),
         text("--model", "MODEL", given->audit.model, "Whose length the contexts must fit; tiny by default"),
         text("--layer", "NAME", given->audit.layer, "The layer to check; by default the corpus's main one")},
        [given](const Task& task) {
            const Corpus corpus = readCorpus(inputPath(given->path), task, given->reading);
            given->audit.mostSteps = given->whole ? 0 : given->audit.mostSteps;
            const Audit audit = auditCorpus(corpus, given->audit, locateTokenizer, task);
            Json summary = summaryOf(corpus, audit);
            print(given->json ? (summary["audit"] = toJson(audit), toJsonLine(summary))
                              : inspectionText(summary, audit));
        }};
    addReadOptions(command, given->reading);
    return command;
}

Command inputCommand() {
    const auto given = std::make_shared<InputArguments>();
    Command command{"input",
                    "Print the exact source and target tokens of one example",
                    "alchemy-dev.tsv --transcript dev-1830 --step 2 --model facebook/bart-base",
                    {pathOption(given->path), text("--transcript", "ID", given->transcript, "By default the first"),
                     number("--step", given->step, 0, 1'000'000, "The context's last step; 1 by default"),
                     text("--model", "MODEL", given->settings.model, "tiny by default"),
                     choice("--method", trainingMethodNames(), given->settings.method,
                            "multitask by default; for a prompt there is the command prompt"),
                     text("--layer", "NAME", given->settings.layer, "By default the corpus's main one")},
                    [given](const Task& task) { printInput(*given, task); }};
    addReadOptions(command, given->reading);
    return command;
}

Command dataSetsCommand() {
    return {"datasets", "List the public data sets, whose they are and where to get them", "", {}, [](const Task&) {
                for (const DataSet& set : publicDataSets()) {
                    print(concat(set.name, " (", set.authors, ")\n  ", set.about, "\n  Get: ", set.address,
                                 "\n  Open: ", set.files, "\n\n"));
                }
            }};
}

} // namespace statelens::cli
