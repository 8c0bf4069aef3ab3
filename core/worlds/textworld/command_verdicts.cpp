#include "support/strings.h"
#include "worlds/textworld/situation.h"
#include "worlds/textworld/verdicts.h"

#include <algorithm>

namespace statelens::textworld {
namespace {

Judgement notACommand() {
    return {Verdict::Unreadable, "this is not a command that the game knows"};
}

bool fits(const Command& typed, const Command& listed) {
    return typed.verb == listed.verb && canMean(typed.object, listed.object) && canMean(typed.other, listed.other);
}

Judgement judgeByList(const Step& step, std::string_view sentence) {
    const std::vector<Command> readings = parseCommand(sentence);
    for (const std::string& valid : step.valid) {
        const auto listed = parseCommand(valid);
        const bool isTyped =
            simplified(asciiLower(valid)) == "> " + simplified(asciiLower(replaced(sentence, ">", "")));
        if (isTyped || std::ranges::find_first_of(readings, listed, fits) != readings.end()) {
            return {.verdict = Verdict::Coherent, .reason = "the game lists it", .action = valid};
        }
    }
    return readings.empty() ? notACommand() : Judgement{Verdict::Incoherent, "the game does not list it here"};
}

Judgement judgeByRules(const Transcript& transcript, std::size_t step, std::string_view sentence,
                       Strictness strictness) {
    const Situation situation(transcript, step);
    const auto attempt = situation.attempt(sentence);
    if (!attempt) {
        return notACommand();
    }
    const std::string action = "> " + textOf(attempt->command);
    if (!attempt->obstacle) {
        return {Verdict::Coherent, concat("the game admits \"", textOf(attempt->command), '"'),
                stateAfter(situation.state(), situation.scene(), attempt->command), action};
    }
    if (strictness == Strictness::Forgiving && situation.excuses(*attempt)) {
        return {Verdict::Coherent, attempt->obstacle->reason + ", which the player could not know", situation.state(),
                action};
    }
    return {Verdict::Incoherent, attempt->obstacle->reason};
}

} // namespace

Judgement judgeCommand(const Transcript& transcript, std::size_t step, std::string_view sentence,
                       Strictness strictness) {
    Judgement judgement = Situation::isKnown(transcript, step) ? judgeByRules(transcript, step, sentence, strictness)
                                                               : judgeByList(transcript.steps.at(step), sentence);
    const std::vector<Command> readings = parseCommand(sentence);
    judgement.attemptsChange = !readings.empty() && readings[0].verb >= Verb::Go && readings[0].verb != Verb::Examine;
    return judgement;
}

} // namespace statelens::textworld
