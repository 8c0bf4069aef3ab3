#include "formats/files/file_store.h"
#include "formats/published/openpi.h"
#include "formats/readers.h"
#include "support/numbers.h"

#include <unordered_map>

namespace statelens {

namespace fs = std::filesystem;

namespace {

/// What the lines about one step say. Version 1 spreads that over four files.
struct StepParts {
    std::string query;
    std::string question;               ///< all steps so far
    std::optional<State> changes;       ///< from structured answers
    std::optional<State> parsedChanges; ///< from sentences, which is lossy
};

std::string titleOf(std::string_view address) {
    return simplified(replaced(address.substr(address.find('/', address.find("wikihow")) + 1), "-", " "));
}

/// "ATTRIBUTE of ENTITY was X before and Y afterwards"
void addSentence(State& state, const std::string& sentence) {
    constexpr std::string_view middle = " before and ";
    const std::string text = simplified(sentence);
    const auto of = text.find(" of ");
    const auto was = std::min(text.find(" was ", of), text.find(" were ", of));
    const auto after = text.find(middle, was);
    if (after != std::string::npos && was > of + 4) {
        const std::string value = text.substr(after + middle.size());
        addOpenPiChange(state, text.substr(of + 4, was - of - 4), text.substr(0, of),
                        value.substr(0, value.rfind(" afterwards")));
    }
}

class Procedures {
public:
    void add(const Document& line) {
        const Document& id = line.at("id");
        const std::string name = id.is_array() ? id.at(0).get<std::string>() + "||" +
                                                     (id.at(1).is_string() ? id[1].get<std::string>() : id[1].dump())
                                               : id.get<std::string>();
        const auto parts = split(name, "||");
        if (parts.size() != 2) {
            throw Error("the id must name a page and a step, but is " + id.dump());
        }
        const std::int64_t number = parseInteger("the step in the id", parts[1]);
        const auto [place, isNew] = places_.emplace(parts[0], procedures_.size());
        if (isNew) {
            procedures_.push_back({titleOf(parts[0]), {}});
        }
        fill(procedures_[place->second].second[number], line);
    }

    void finish(const fs::path& file, Reading& reading) const {
        for (const auto& procedure : procedures_) {
            reading.attempt(file, concat('"', procedure.first, '"'),
                            [&] { reading.add(transcriptOf(procedure.first, procedure.second)); });
        }
    }

private:
    using Steps = std::map<std::int64_t, StepParts>;

    static void fill(StepParts& step, const Document& line) {
        step.query = line.value("question_metadata", line).value("query", step.query);
        step.question = line.value("question", step.question);
        if (line.contains("answers_metadata")) {
            State& state = step.changes.emplace();
            for (const Document& change : line["answers_metadata"]) {
                addOpenPiChange(state, change.at("entity"), change.at("attr"), change.at("after"));
            }
        }
        if (line.contains("answers")) {
            State& state = step.parsedChanges.emplace();
            for (const Document& change : line["answers"]) {
                change.is_string() ? addSentence(state, change)
                                   : addOpenPiChange(state, change.at(0), change.at(1), change.at(3));
            }
        }
    }

    static Transcript transcriptOf(const std::string& title, const Steps& steps) {
        Transcript transcript = openPiProcedure(title);
        std::string earlier;
        for (const auto& [number, parts] : steps) {
            const std::string soFar = simplified(parts.question.substr(0, parts.question.rfind("Now, what happens?")));
            const std::string added = soFar.substr(soFar.starts_with(earlier) ? earlier.size() : 0);
            Step& step = transcript.steps.emplace_back(Step{simplified(parts.query.empty() ? added : parts.query)});
            if (step.text.empty()) {
                throw Error(
                    concat("step ", number, " has no text; id_question.jsonl, which holds it, belongs in this folder"));
            }
            if (const auto& changes = parts.changes ? parts.changes : parts.parsedChanges) {
                step.states[goldLayer] = *changes;
            }
            earlier = soFar;
        }
        return transcript;
    }

    std::vector<std::pair<std::string, Steps>> procedures_;
    std::unordered_map<std::string, std::size_t> places_;
};

bool recognisesSteps(const SourceFile& file, const ReadOptions& /*options*/) {
    const Document& line = file.sample();
    if (!line.contains("id") || line.contains("steps")) {
        return false;
    }
    return line["id"].is_array() ? line.contains("query")
                                 : line["id"].is_string() && contains(line["id"].get<std::string>(), "||");
}

std::string readSteps(const SourceFile& file, Reading& reading) {
    if (!recognisesSteps(file, reading.options())) {
        throw ForeignFile(file.path, file.lines.front().number, "this has no \"id\" of an OpenPI step");
    }
    Procedures procedures;
    const auto readFile = [&](const SourceFile& source) {
        reading.forEachRecord(source, [&](const Document& line) { procedures.add(line); });
    };
    readFile(file);
    const Document& line = file.sample();
    const bool isOneOfFour = line.size() == 2 && line["id"].is_string();
    for (const char* name :
         {"id_question.jsonl", "id_question_metadata.jsonl", "id_answers.jsonl", "id_answers_metadata.jsonl"}) {
        const fs::path sibling = file.name.parent_path() / name;
        if (isOneOfFour && name != file.name.filename() && file.store->exists(sibling)) {
            reading.claim(sibling);
            readFile(file.store->open(sibling));
        }
    }
    procedures.finish(file.path, reading);
    return isOneOfFour ? "openpi-v1" : line["id"].is_array() ? "openpi-c" : "openpi-v1.1";
}

} // namespace

Reader openPiStepsReader() {
    return {.name = "openpi", .recognises = recognisesSteps, .read = readSteps, .isPublished = true, .readsJson = true};
}

} // namespace statelens
