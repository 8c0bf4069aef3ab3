#include "worlds/textworld/game_simulator.h"

#include "support/error.h"
#include "worlds/textworld/beliefs.h"
#include "worlds/textworld/situation.h"
#include "worlds/textworld/verdicts.h"

#include <algorithm>

namespace statelens::textworld {
namespace {

const std::vector<FaultSigns>& signsOfFaults() {
    static const std::vector<FaultSigns> kinds{
        {"wrong response", {"the game responds", "yet to respond"}},
        {"not carried", {"does not carry", "carries no key"}},
        {"out of reach", {"and the player is in", "which is not open", "not in or on"}},
        {"no such exit", {"has no exit"}},
        {"done already", {" already"}},
        {"open, closed or locked", {" open", " locked", "does not fit"}},
        {"unsuitable thing", {"is fixed", "is not a", "is not edible", "cannot have"}},
        {"not listed", {"does not list"}}};
    return kinds;
}

bool awaitsResponse(const Transcript& transcript, std::size_t step) {
    return isCommand(transcript.steps.at(step).text);
}

} // namespace

bool GameSimulator::canJudge(const Transcript& transcript, std::size_t step) const {
    if (awaitsResponse(transcript, step)) {
        return step + 1 < transcript.steps.size();
    }
    return Situation::isKnown(transcript, step) || !transcript.steps[step].valid.empty();
}

std::string GameSimulator::layer() const {
    return fullLayer;
}

Judgement GameSimulator::judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                               Strictness strictness) const {
    if (!canJudge(transcript, step)) {
        throw Error(concat("step ", step, " of \"", transcript.id,
                           "\" has no full state, list of valid commands or recorded response to judge by"));
    }
    return withFaultBySigns(awaitsResponse(transcript, step) ? judgeResponse(transcript, step, sentence, strictness)
                                                             : judgeCommand(transcript, step, sentence, strictness),
                            signsOfFaults());
}

std::vector<std::string> GameSimulator::validSentences(const Transcript& transcript, std::size_t step) const {
    if (awaitsResponse(transcript, step) || !Situation::isKnown(transcript, step)) {
        return transcript.steps[step].valid;
    }
    const Situation situation(transcript, step);
    const Scene& scene = situation.scene();
    std::vector<const Thing*> near = scene.objects();
    std::erase_if(near, [&](const Thing* thing) { return !scene.isAccessible(*thing); });
    std::vector<std::string> sentences;
    for (const Command& command : commandsAbout(scene, near)) {
        if (!obstacleTo(scene, command)) {
            sentences.push_back("> " + textOf(command));
        }
    }
    std::ranges::sort(sentences);
    return sentences;
}

std::vector<std::string> GameSimulator::faultKinds() const {
    return kindsOf(signsOfFaults());
}

std::vector<ReplayDoubt> GameSimulator::replay(Transcript& transcript, std::size_t first) const {
    for (std::size_t step = std::max<std::size_t>(first, 1); step < transcript.steps.size(); ++step) {
        const Step& before = transcript.steps[step - 1];
        if (before.state(fullLayer) == nullptr) {
            break;
        }
        // The rules say what a command does, whatever its response claims. A refused one changes nothing.
        const bool isResponse = step > 1 && isCommand(before.text) && Situation::isKnown(transcript, step - 2);
        transcript.steps[step].states[fullLayer] =
            isResponse ? SharedState(stateAfterLine(transcript, step - 2, before.text)) : before.states.at(fullLayer);
    }
    deriveLayers(transcript);
    return {};
}

std::vector<std::string> GameSimulator::invalidSentences(const Transcript& transcript, std::size_t step) const {
    std::vector<std::string> sentences = transcript.steps.at(step).invalid;
    if (!sentences.empty() || awaitsResponse(transcript, step) || !Situation::isKnown(transcript, step)) {
        return sentences;
    }
    // They are about things that the text has named, or a model could reject them without knowing the state.
    const Situation situation(transcript, step);
    for (const Command& command : commandsAbout(situation.scene(), situation.knownThings())) {
        const Situation::Attempt attempt{command, obstacleTo(situation.scene(), command)};
        if (attempt.obstacle && !situation.excuses(attempt)) {
            sentences.push_back("> " + textOf(command));
        }
    }
    return sentences;
}

} // namespace statelens::textworld
