#include "worlds/alchemy/judge.h"

#include "support/error.h"
#include "worlds/alchemy/interpreter.h"
#include "worlds/alchemy/wording.h"

namespace statelens::alchemy {
namespace {

/// The verb and amount of the instruction at a step: "half" and "all" mean something else when repeated than "2 units".
Clause wordingAt(const Transcript& transcript, std::size_t step, const Action& action, const Parser& parser) {
    std::optional<Amount> amount;
    for (; step > 0; --step) {
        const Instruction instruction = parser.parse(transcript.steps[step].text);
        if (instruction.clauses.empty()) {
            break;
        }
        const Clause& clause = instruction.clauses.back();
        if (clause.verb != Verb::Repeat) {
            return {.verb = clause.verb, .amount = amount.value_or(clause.amount)};
        }
        if (!amount && clause.amount.kind != Amount::Kind::Unstated) {
            amount = clause.amount;
        }
    }
    if (action.kind == ActionKind::Drain) {
        return {.verb = Verb::Drain, .amount = {Amount::Kind::Units, static_cast<int>(action.units)}};
    }
    return {.verb = action.kind == ActionKind::Pour ? Verb::Pour : Verb::Mix};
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
    Clause firstHalf;
    for (Clause clause : instruction.clauses) {
        if (clause.verb == Verb::Repeat) {
            const std::size_t repeated = clause.repeatedStep.value_or(next.history.size());
            const auto action =
                repeated >= 1 && repeated <= next.history.size() ? next.history[repeated - 1] : std::nullopt;
            if (!action) {
                return {Verdict::Incoherent, "there is no such earlier instruction to repeat"};
            }
            // Past `step` lies only the first half of this sentence.
            clause = completed(clause, repeated > step ? firstHalf : wordingAt(transcript, repeated, *action, parser),
                               *action);
        }
        const Interpretation reading = interpret(clause, next);
        if (!reading.action) {
            return {Verdict::Incoherent, reading.obstacle};
        }
        next.bench = after(*reading.action, next.bench);
        next.history.resize(step + 1);
        next.history.back() = reading.action;
        firstHalf = clause;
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
