#include "answers/imported/answer_file.h"

#include "answers/answer_lines.h"
#include "answers/imported/answer_table.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

std::vector<std::string> sentencesIn(const Json& line) {
    std::vector<std::string> sentences;
    const Json samples = line.value("samples", Json());
    for (const Json& sample : samples.is_null() ? line.value("sentence", Json()) : samples) {
        sentences.push_back((sample.is_object() ? sample.at("text") : sample).get<std::string>());
    }
    return sentences;
}

ImportedAnswer answerIn(const Json& line, const World& world, Matching matching) {
    if (!line.is_object() || !line.contains("transcript") || !line.contains("step")) {
        throw Error(R"(an answer must be an object with "transcript" and "step", as predict writes it)");
    }
    ImportedAnswer answer{plainText(line["transcript"]),  static_cast<std::size_t>(stepNumber(plainText(line["step"]))),
                          stateIn(line, world, matching), sentencesIn(line),
                          line.value("cut", false),       line.value("text", "")};
    if (!line.contains("state") && !line.contains("samples") && !line.contains("sentence")) {
        throw Error(R"(the line has none of "state", "samples" and "sentence")");
    }
    return answer;
}

void readLines(const SourceFile& file, const World& world, std::optional<Matching> chosen, AnswerRecords& records,
               AnswerFile& found) {
    std::set<Matching> own;
    std::map<std::pair<std::string, std::size_t>, std::size_t> lines; // by transcript and step
    const auto take = [&](const Json& json, std::size_t number) {
        // The first release wrote no "matching", and matched exactly. A line of another shape is a script's own.
        const bool isFromPredict = json.is_object() && json.contains("state") && json.contains("samples") &&
                                   (json["state"].is_object() || json["state"].is_null());
        found.isFromPredict = found.isFromPredict || isFromPredict;
        const char* usual = isFromPredict ? "exact" : "loose";
        const std::string name = json.is_object() ? json.value("matching", usual) : usual;
        const std::optional<Matching> matching = matchingNamed(name);
        if (!matching) {
            throw Error(concat(R"("matching" must be exact or loose, not ")", name, '"'));
        }
        ImportedAnswer answer = answerIn(json, world, chosen.value_or(*matching));
        if (const auto [first, isNew] = lines.try_emplace({answer.transcript, answer.step}, number); !isNew) {
            throw Error(concat("step ", answer.step, " of \"", answer.transcript, "\" is also answered by record ",
                               first->second));
        }
        own.insert(*matching);
        answer.line = number;
        found.answers.push_back(std::move(answer));
    };
    records.forEachJson(take);
    if (own.size() > 1 && !chosen) {
        throw FileError(file.path, "mixes lines that are matched exactly and loosely; choose one way with --matching");
    }
    found.matching = chosen.value_or(own.contains(Matching::Loose) ? Matching::Loose : Matching::Exact);
}

/// Where the domain lists its states, a fact has one spelling, and an entity may go by the name that the text gives it.
Fact inListedSpelling(const World& world, const Fact& fact) {
    Fact loose{looseForm(fact.entity), looseForm(fact.attribute), looseForm(fact.value)};
    for (const EntityCandidates& listed : world.stateCandidates()) {
        if (loose.entity != listed.entity && looseForm(world.nameInText(listed.entity)) == loose.entity) {
            loose.entity = listed.entity;
        }
    }
    // Its value may be worded as in a sentence, such as "4 red".
    for (const char* verb : {" has ", " is "}) {
        const State read = world.parseState(concat(world.nameInText(loose.entity), verb, loose.value)).facts;
        if (world.canonical({loose}).empty() && read.size() == 1 && read.front().attribute == loose.attribute) {
            return read.front();
        }
    }
    return loose;
}

/// A world may have facts that it never puts into words, and those are left out without being wrong.
bool isPossibleIn(const World& world, const Fact& fact) {
    try {
        world.checkState({fact});
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Gives how many facts the domain cannot have.
std::size_t makeCanonical(State& facts, const World& world, Matching matching) {
    std::size_t dropped = 0;
    for (Fact& fact : facts) {
        if (matching == Matching::Loose && !world.stateCandidates().empty() && world.canonical({fact}).empty()) {
            fact = inListedSpelling(world, fact);
        }
        dropped += world.canonical({fact}).empty() && !isPossibleIn(world, fact) ? 1 : 0;
    }
    facts = world.canonical(facts);
    return dropped;
}

void makeCanonical(StateAnswer& answer, const World& world, Matching matching) {
    answer.written.unparsablePhrases += makeCanonical(answer.written.facts, world, matching);
    State best;
    std::map<State, std::vector<StateAlternative>> alternatives; // by the answer among them
    for (EntityPrediction& entity : answer.entities) {
        for (StateAlternative& alternative : entity.alternatives) {
            makeCanonical(alternative.facts, world, matching);
        }
        const State own = asSortedSet(entity.alternatives.front().facts);
        best.insert(best.end(), own.begin(), own.end());
        alternatives.emplace(own, std::move(entity.alternatives));
    }
    answer.entities = predictionOf(best);
    for (EntityPrediction& entity : answer.entities) {
        if (const auto found = alternatives.find(entity.alternatives.front().facts); found != alternatives.end()) {
            entity.alternatives = std::move(found->second);
        }
    }
}

} // namespace

AnswerFile readAnswerFile(const std::filesystem::path& file, const World& world, std::optional<Matching> chosen,
                          const ReadOptions& options, const Task& task) {
    const SourceFile source(file);
    AnswerRecords records(source, task);
    AnswerFile found{.matching = chosen.value_or(Matching::Loose)};
    if (source.isJson() && source.sample().contains("entity")) {
        readAnswerRecords(source, world, records, found);
    } else if (source.isJson()) {
        readLines(source, world, chosen, records, found);
    } else {
        readAnswerTable(source, world, options, records, found);
    }
    addWarning(found.warnings, records.finish(options.skipBadRecords));
    constexpr std::size_t mostCases = 5;
    Warning unread{.kind = "unreadable_rows", .remedy = "Word them as the gold states are, which convert shows."};
    for (ImportedAnswer& answer : found.answers) {
        throwIfStopped(task.stop);
        if (!answer.state) {
            continue;
        }
        makeCanonical(*answer.state, world, found.matching);
        const std::size_t count = found.isFromPredict ? 0 : answer.state->written.unparsablePhrases;
        unread.count += count;
        if (count > 0 && unread.cases.size() < mostCases) {
            unread.cases.emplace_back(
                FileError(file, answer.line, concat(count, " in the answer that begins here")).what());
        }
    }
    unread.message = concat(unread.count, " facts of ", file.string(), " are blank in part, or are none that ",
                            world.name(), " states can have, and count as wrong.");
    addWarning(found.warnings, std::move(unread));
    return found;
}

} // namespace statelens
