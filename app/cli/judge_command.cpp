#include "console.h"
#include "inputs.h"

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

/// A judgement holds a whole state, and building a JSON value of each would take longer than judging. The states repeat
/// a few names, so each of those is quoted once.
class JudgementWriter {
public:
    void add(const Judgement& judgement) {
        constexpr std::size_t blockBytes = 1'000'000;
        if (blocks_.empty() || blocks_.back().size() > blockBytes) {
            blocks_.emplace_back().reserve(2 * blockBytes);
        }
        std::string& block = blocks_.back();
        block.append(R"({"verdict":")").append(nameOf(judgement.verdict));
        block.append(R"(","reason":)").append(quoted(judgement.reason)).append(R"(,"state":)");
        if (judgement.state) {
            appendState(block, *judgement.state);
        } else {
            block += "null";
        }
        block += judgement.isAmbiguous ? ",\"ambiguous\":true}\n" : "}\n";
    }

    /// The lines so far. Blocks spare the copying that one growing string would need.
    const std::vector<std::string>& blocks() const { return blocks_; }

private:
    static std::string quoted(const std::string& text) { return std::string(trim(toJsonLine(text))); }

    const std::string& quotedName(const std::string& name) {
        auto found = names_.find(name);
        if (found == names_.end()) {
            found = names_.emplace(name, quoted(name)).first;
        }
        return found->second;
    }

    void appendState(std::string& line, const State& state) {
        line += '[';
        for (const Fact& fact : state) {
            line += &fact == state.data() ? "[" : ",[";
            line.append(quotedName(fact.entity)).push_back(',');
            line.append(quotedName(fact.attribute)).push_back(',');
            line.append(quotedName(fact.value)).push_back(']');
        }
        line += ']';
    }

    std::unordered_map<std::string, std::string> names_;
    std::vector<std::string> blocks_;
};

void judgeLines(const JudgeArguments& given, const Task& task) {
    const Corpus corpus = loadCorpus(given.data, given.reading, task);
    std::unordered_map<std::string, const Transcript*> byId;
    for (const Transcript& transcript : corpus.transcripts) {
        byId[transcript.id] = &transcript;
    }
    // Nothing is printed until every line has been read, so a bad one leaves no partial result.
    JudgementWriter writer;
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
        writer.add(judgement);
    });
    for (const std::string& block : writer.blocks()) {
        print(block);
    }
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
