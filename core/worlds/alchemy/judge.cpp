#include "worlds/alchemy/judge.h"

#include "support/error.h"
#include "worlds/alchemy/interpreter.h"
#include "worlds/alchemy/wording.h"

namespace statelens::alchemy {
namespace {

/// How much the instruction at a step asked for: "half" and "all" mean something else when repeated than "2 units".
Amount amountAskedAt(const Transcript& transcript, std::size_t step, const Scene& scene, const Parser& parser) {
    for (; step > 0; --step) {
        const Instruction instruction = parser.parse(transcript.steps[step].text);
        if (instruction.clauses.empty()) {
            break;
        }
        const Clause& clause = instruction.clauses.back();
        if (clause.verb != Verb::Repeat || clause.amount.kind != Amount::Kind::Unstated) {
            return clause.amount;
        }
    }
    return {scene.bench[scene.history.back()->source].empty() ? Amount::Kind::All : Amount::Kind::AsBefore};
}

std::string summaryOf(const Action& action) {
    if (action.kind == ActionKind::Mix) {
        return "mixes " + beakerName(action.source);
    }
    const std::string moved = unitCount(action.units) + " from " + beakerName(action.source);
    return action.kind == ActionKind::Drain ? "drains " + moved
                                            : "pours " + moved + " into " + beakerName(action.target);
}

/// Judges the sentence that follows a step and, if it is coherent, moves the scene on by one step.
Judgement perform(const Transcript& transcript, std::size_t step, std::string_view sentence, const Parser& parser,
                  Scene& scene) {
    const Instruction instruction = parser.parse(sentence);
    if (instruction.clauses.empty()) {
        return {Verdict::Unreadable, instruction.fault};
    }
    if (!instruction.foreignColour.empty()) {
        return {Verdict::Incoherent, "there is no " + instruction.foreignColour + " chemical"};
    }
    Scene next = scene;
    std::vector<std::string> summaries;
    std::optional<Amount> amountBefore;
    for (Clause clause : instruction.clauses) {
        if (clause.verb == Verb::Repeat) {
            if (next.history.empty() || !next.history.back()) {
                return {Verdict::Incoherent, "there is no earlier instruction to repeat"};
            }
            clause = completed(clause, *next.history.back(),
                               amountBefore ? *amountBefore : amountAskedAt(transcript, step, next, parser));
        }
        const Interpretation reading = interpret(clause, next);
        if (!reading.action) {
            return {Verdict::Incoherent, reading.obstacle};
        }
        next.bench = after(*reading.action, next.bench);
        next.history.resize(step + 1);
        next.history.back() = reading.action;
        amountBefore = clause.amount;
        summaries.push_back(summaryOf(*reading.action));
    }
    scene = std::move(next);
    return {Verdict::Coherent, join(summaries, ", then "), stateOf(scene.bench)};
}

std::optional<Bench> goldBench(const Step& step) {
    const State* gold = step.state(goldLayer);
    return gold != nullptr ? benchOf(*gold) : std::nullopt;
}

} // namespace

std::optional<Scene> sceneAfter(const Transcript& transcript, std::size_t step, const Parser& parser) {
    if (step >= transcript.steps.size()) {
        throw Error(concat("transcript \"", transcript.id, "\" has no step ", step, "; its steps are 0 to ",
                           std::ssize(transcript.steps) - 1));
    }
    auto opening = goldBench(transcript.steps[0]);
    opening = opening ? opening : parseBench(transcript.steps[0].text);
    Scene scene{.bench = opening.value_or(Bench())};
    bool isKnown = opening.has_value();
    for (std::size_t next = 1; next <= step; ++next) {
        auto gold = goldBench(transcript.steps[next]);
        if (const auto action = gold && isKnown ? actionBetween(scene.bench, *gold) : std::nullopt) {
            scene.history.push_back(action);
        } else if (isKnown) {
            isKnown = perform(transcript, next - 1, transcript.steps[next].text, parser, scene).state.has_value();
        }
        scene.history.resize(next);
        if (gold) {
            scene.bench = std::move(*gold);
            isKnown = true;
        }
    }
    return isKnown ? std::optional(std::move(scene)) : std::nullopt;
}

Judgement judgeSentence(const Transcript& transcript, std::size_t step, std::string_view sentence,
                        const Parser& parser) {
    auto scene = sceneAfter(transcript, step, parser);
    if (!scene) {
        return {Verdict::Unreadable,
                concat("step ", step, " has no gold state, and the text before it cannot be replayed")};
    }
    return perform(transcript, step, sentence, parser, *scene);
}

} // namespace statelens::alchemy
