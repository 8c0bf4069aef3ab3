#include "worlds/pddl/pddl_simulator.h"

#include "support/error.h"
#include "worlds/pddl/opening_reader.h"

#include <algorithm>
#include <set>

namespace statelens::pddl {
namespace {

/// Where the transcript itself goes on with an ambiguous sentence, its next gold state tells what was meant.
const Outcome& meantAmong(const std::vector<Outcome>& outcomes, const Situation& situation, const Step* next,
                          std::string_view sentence) {
    const State* gold =
        outcomes.size() > 1 && next != nullptr && next->text == sentence ? next->state(goldLayer) : nullptr;
    const std::optional<Atoms> after = gold != nullptr ? situation.objects->atomsOf(*gold) : std::nullopt;
    for (const Outcome& outcome : outcomes) {
        if (after && stateOf(changed(situation, outcome.change)) == situation.objects->stateOf(*after)) {
            return outcome;
        }
    }
    return outcomes.front();
}

std::string inPddl(const Rules& rules, const Situation& situation, const Move& move) {
    const Action& action = rules.domain.actions[move.action];
    std::vector<std::string> names;
    for (const std::size_t object : std::span(move.binding).first(action.arity)) {
        names.push_back(situation.objects->nameOf(object));
    }
    return action.name + '(' + join(names, ", ") + ')';
}

} // namespace

std::shared_ptr<const PddlSimulator::Recent> PddlSimulator::recentAt(const Transcript& transcript,
                                                                     std::size_t step) const {
    const std::lock_guard lock(mutex_);
    const auto& layers = transcript.steps.front().states;
    const SharedState opening = layers.contains(goldLayer) ? layers.at(goldLayer) : SharedState();
    const SharedState& state = transcript.steps.at(step).states.at(goldLayer);
    const bool hasSameObjects = recent_ && recent_->opening == opening && recent_->background == transcript.background;
    if (!hasSameObjects || recent_->state != state || recent_->isOpening != (step == 0)) {
        const std::shared_ptr<const Objects> objects =
            hasSameObjects ? recent_->objects : objectsOf(rules_, transcript);
        recent_ = std::make_shared<Recent>(Recent{transcript.background, opening, objects, state, step == 0,
                                                  situationAt(rules_, objects, transcript, step)});
    }
    return recent_;
}

Judgement PddlSimulator::judgeAfter(const Transcript& transcript, std::size_t step, std::string_view sentence) const {
    const std::shared_ptr<const Recent> recent = recentAt(transcript, step);
    const Situation& situation = recent->situation;
    Interpretation read = interpret(rules_, situation, sentence);
    if (read.outcomes.empty()) {
        return {.verdict = read.verdict,
                .reason = std::move(read.obstacle.reason),
                .fault = std::move(read.obstacle.fault)};
    }
    const Step* next = step + 1 < transcript.steps.size() ? &transcript.steps[step + 1] : nullptr;
    const Outcome& meant = meantAmong(read.outcomes, situation, next, sentence);
    const bool isAmbiguous = read.outcomes.size() > 1;
    const Outcome& other = &meant == &read.outcomes.front() ? read.outcomes.back() : read.outcomes.front();
    return {.verdict = Verdict::Coherent,
            .reason = inPddl(rules_, situation, meant.move) +
                      (isAmbiguous ? ", though it could be " + inPddl(rules_, situation, other.move) : ""),
            .state = stateOf(changed(situation, meant.change)),
            .action = sentenceOf(rules_, situation, meant.move),
            .attemptsChange = true,
            .isAmbiguous = isAmbiguous};
}

std::vector<std::string> PddlSimulator::validSentences(const Transcript& transcript, std::size_t step) const {
    if (!canJudge(transcript, step)) {
        return {};
    }
    const std::shared_ptr<const Recent> recent = recentAt(transcript, step);
    const Situation& situation = recent->situation;
    std::set<std::string> sentences;
    for (std::size_t index = 0; index < rules_.domain.actions.size(); ++index) {
        const Action& action = rules_.domain.actions[index];
        Solver solver(action, situation);
        solver.forEachMove(Binding(action.variables.size(), unbound), [&](const Binding& binding) {
            sentences.insert(sentenceOf(rules_, situation, {index, binding}));
            return sentences.size() <= mostValidSentences;
        });
    }
    return {sentences.begin(), sentences.end()};
}

StepwiseSimulator::Opening PddlSimulator::readOpening(const Transcript& transcript) const {
    OpeningText read = readOpeningText(rules_, transcript.background, transcript.steps.front().text);
    return {read.facts.empty() ? std::nullopt : std::optional(std::move(read.facts)), read.firstUnread};
}

std::vector<ReplayDoubt> PddlSimulator::replay(Transcript& transcript, std::size_t first) const {
    checkFacts(transcript.background, rules_.domain);
    std::vector<ReplayDoubt> doubts = StepwiseSimulator::replay(transcript, first);
    if (const std::string unsure = transcript.steps.empty() ? "" : objectsOf(rules_, transcript)->firstOfUnsureType();
        !unsure.empty()) {
        doubts.push_back({ReplayDoubt::Kind::GuessedType, 0, concat('"', unsure, "\" has no type")});
    }
    return doubts;
}

} // namespace statelens::pddl
