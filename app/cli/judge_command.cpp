#include "console.h"
#include "inputs.h"

#include "corpus/state_json.h"
#include "worlds/world.h"

#include <memory>
#include <unordered_map>

namespace statelens::cli {
namespace {

struct JudgeArguments {
    std::string data;
    std::string file;
    bool strict = false;
    ReadOptions reading;
};

std::size_t stepOf(const Json& line, const Transcript& transcript) {
    const Json& step = fieldOf(line, "step");
    if (!step.is_number() || step < 0 || step >= transcript.steps.size() || step != step.get<std::size_t>()) {
        throw Error(concat("\"step\" must be a whole number from 0 to ", transcript.steps.size() - 1, " for \"",
                           transcript.id, "\", not ", step.dump()));
    }
    return step;
}

void judgeLines(const JudgeArguments& given, const Task& task) {
    const Corpus corpus = loadCorpus(given.data, given.reading, task);
    std::unordered_map<std::string, const Transcript*> byId;
    for (const Transcript& transcript : corpus.transcripts) {
        byId[transcript.id] = &transcript;
    }
    std::string output;
    std::int64_t done = 0;
    forEachJsonLine(inputPath(given.file), [&](const Json& line) {
        task.advance({.activity = "Judging", .detail = std::to_string(done++)});
        const Json& name = fieldOf(line, "transcript");
        const auto found = byId.find(name.is_number_integer() ? name.dump() : textField(line, "transcript"));
        if (found == byId.end()) {
            throw Error(concat(given.data, " has no transcript ", name.dump()));
        }
        const Transcript& transcript = *found->second;
        const Judgement judgement = worldOf(transcript)
                                        .simulator()
                                        .judge(transcript, stepOf(line, transcript), textField(line, "sentence"),
                                               given.strict ? Strictness::Strict : Strictness::Forgiving);
        Json answer{{"verdict", nameOf(judgement.verdict)},
                    {"reason", judgement.reason},
                    {"state", judgement.state ? factsToJson(*judgement.state) : Json()}};
        if (judgement.isAmbiguous) {
            answer["ambiguous"] = true;
        }
        output += toJsonLine(answer);
    });
    print(output);
}

} // namespace

Command judgeCommand() {
    const auto given = std::make_shared<JudgeArguments>();
    Command command{"judge",
                    "Say whether sentences are possible where they stand, and why",
                    "--data alchemy-dev.tsv sentences.jsonl",
                    {required(text("--data", "PATH", given->data, "The transcripts that the lines refer to")),
                     required(text("FILE", "FILE", given->file,
                                   R"(Lines of {"transcript": ID, "step": N, "sentence": TEXT}, to follow step N)")),
                     toggle("--strict", given->strict, "TextWorld's strict verdict, which excuses nothing")},
                    [given](const Task& task) { judgeLines(*given, task); }};
    addReadOptions(command, given->reading);
    return command;
}

} // namespace statelens::cli
