#include "worlds/alchemy/judge.h"

#include "support/error.h"
#include "worlds/alchemy/interpreter.h"
#include "worlds/alchemy/wording.h"

#include <algorithm>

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

/// A sentence that is being carried out, clause by clause.
class Performance {
public:
    /// The sentence follows `step`, which left this scene.
    Performance(const Transcript& transcript, std::size_t step, const Parser& parser, Scene scene)
        : transcript_(transcript), step_(step), parser_(parser), scene_(std::move(scene)) {}

    const Scene& scene() const { return scene_; }

    /// The clause with what a repetition leaves out; nothing if there is nothing to repeat.
    std::optional<Clause> spelledOut(const Clause& clause) const {
        if (clause.verb != Verb::Repeat) {
            return clause;
        }
        const std::size_t repeated = clause.repeatedStep.value_or(scene_.lastStep());
        const auto action = scene_.actionAt(repeated);
        if (!action) {
            return std::nullopt;
        }
        // Past `step_` lies only the first half of this sentence.
        return completed(clause, repeated > step_ ? firstHalf_ : wordingAt(transcript_, repeated, *action, parser_),
                         *action);
    }

    void carryOut(const Clause& clause, const Action& action) {
        scene_.bench = after(action, scene_.bench);
        scene_.history.resize(step_ + 1 - scene_.forgotten);
        scene_.history.back() = action;
        firstHalf_ = clause;
    }

private:
    const Transcript& transcript_;
    std::size_t step_;
    const Parser& parser_;
    Scene scene_;
    Clause firstHalf_;
};

/// Whether the clauses end in this bench whichever of their open readings is taken.
bool alwaysLeadTo(const Bench& bench, std::span<const Clause> clauses, const Performance& performance) {
    if (clauses.empty()) {
        return performance.scene().bench == bench;
    }
    const auto clause = performance.spelledOut(clauses.front());
    if (!clause) {
        return false;
    }
    return std::ranges::all_of(openReadings(*clause, performance.scene()), [&](const std::optional<Action>& action) {
        if (!action) {
            return false;
        }
        Performance next = performance;
        next.carryOut(*clause, *action);
        return alwaysLeadTo(bench, clauses.subspan(1), next);
    });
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
    const Performance start(transcript, step, parser, scene);
    Performance likeliest = start;
    std::vector<std::string> summaries;
    for (const Clause& worded : instruction.clauses) {
        const auto clause = likeliest.spelledOut(worded);
        if (!clause) {
            return {Verdict::Incoherent, "there is no such earlier instruction to repeat"};
        }
        const Interpretation reading = interpret(*clause, likeliest.scene());
        if (!reading.action) {
            return {Verdict::Incoherent, reading.obstacle};
        }
        likeliest.carryOut(*clause, *reading.action);
        summaries.push_back(summaryOf(*reading.action));
    }
    scene = likeliest.scene();
    return {.verdict = Verdict::Coherent,
            .reason = join(summaries, ", then "),
            .state = stateOf(scene.bench),
            .isAmbiguous = !alwaysLeadTo(scene.bench, instruction.clauses, start)};
}

std::optional<Bench> goldBench(const Step& step) {
    const State* gold = step.state(goldLayer);
    return gold != nullptr ? benchOf(*gold) : std::nullopt;
}

} // namespace

std::optional<Scene> sceneAfter(const Transcript& transcript, std::size_t step, const Parser& parser,
                                std::size_t remembered) {
    if (step >= transcript.steps.size()) {
        throw Error(concat("transcript \"", transcript.id, "\" has no step ", step, "; its steps are 0 to ",
                           std::ssize(transcript.steps) - 1));
    }
    // Replaying all of a long transcript for each of its steps would take quadratic time.
    std::size_t first = step - std::min(step, remembered);
    while (first > 0 && !goldBench(transcript.steps[first])) {
        --first;
    }
    auto opening = goldBench(transcript.steps[first]);
    opening = opening ? opening : parseBench(transcript.steps[0].text);
    Scene scene{.bench = opening.value_or(Bench()), .forgotten = first};
    bool isKnown = opening.has_value();
    for (std::size_t next = first + 1; next <= step; ++next) {
        auto gold = goldBench(transcript.steps[next]);
        if (const auto action = gold && isKnown ? actionBetween(scene.bench, *gold) : std::nullopt) {
            scene.history.push_back(action);
        } else if (isKnown) {
            isKnown = perform(transcript, next - 1, transcript.steps[next].text, parser, scene).state.has_value();
        }
        scene.history.resize(next - first);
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
