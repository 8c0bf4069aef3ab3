#include "worlds/simulator.h"

#include "support/error.h"

#include <algorithm>
#include <array>

namespace statelens {

std::string_view nameOf(Verdict verdict) {
    constexpr std::array<std::string_view, 3> names{"coherent", "incoherent", "unreadable"};
    return names.at(static_cast<std::size_t>(verdict));
}

bool StepwiseSimulator::canJudge(const Transcript& transcript, std::size_t step) const {
    return transcript.steps.at(step).state(goldLayer) != nullptr;
}

Judgement StepwiseSimulator::judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                                   Strictness /*strictness*/) const {
    if (!canJudge(transcript, step)) {
        throw Error(concat("the state after step ", step, " of \"", transcript.id,
                           "\" is not known, since it has no gold state and the simulator cannot reach it"));
    }
    return judgeAfter(transcript, step, sentence);
}

std::vector<ReplayDoubt> StepwiseSimulator::replay(Transcript& transcript, std::size_t first) const {
    using Kind = ReplayDoubt::Kind;
    std::vector<ReplayDoubt> doubts;
    if (first == 0 && !transcript.steps.empty() && !canJudge(transcript, 0)) {
        const Opening opening = readOpening(transcript);
        if (opening.state) {
            transcript.steps[0].states[goldLayer] = *opening.state;
        }
        if (!opening.state || !opening.firstUnread.empty()) {
            doubts.push_back({opening.state ? Kind::PartOfOpening : Kind::NoOpening, 0,
                              concat("the words \"", opening.firstUnread, "\" are no fact")});
        }
    }
    for (std::size_t step = std::max<std::size_t>(first, 1); step < transcript.steps.size(); ++step) {
        if (canJudge(transcript, step) || !canJudge(transcript, step - 1)) {
            continue;
        }
        Judgement judgement = judgeAfter(transcript, step - 1, transcript.steps[step].text);
        if (!judgement.state) {
            doubts.push_back(
                {Kind::BrokenRule, step, concat("it is ", nameOf(judgement.verdict), ": ", judgement.reason)});
            continue;
        }
        transcript.steps[step].states[goldLayer] = std::move(*judgement.state);
        if (judgement.isAmbiguous) {
            doubts.push_back({Kind::AmbiguousStep, step, judgement.reason});
        }
    }
    return doubts;
}

Judgement withFaultBySigns(Judgement judgement, const std::vector<FaultSigns>& kinds) {
    const auto isInReason = [&](const std::string& sign) { return contains(judgement.reason, sign); };
    for (const FaultSigns& kind : kinds) {
        if (judgement.verdict == Verdict::Incoherent && std::ranges::any_of(kind.signs, isInReason)) {
            judgement.fault = kind.kind;
            break;
        }
    }
    return judgement;
}

std::vector<std::string> kindsOf(const std::vector<FaultSigns>& kinds) {
    std::vector<std::string> names;
    std::ranges::transform(kinds, std::back_inserter(names), &FaultSigns::kind);
    return names;
}

} // namespace statelens
