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
    if (!readings.empty() && readings.front().verb == Verb::Wait) {
        return {.verdict = Verdict::Coherent, .reason = "the game always admits it", .action = "> wait"};
    }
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

/// The list is that of the line's start, so it can refuse only the first command.
Judgement judgeLineByList(const Step& step, std::string_view line) {
    const std::vector<std::string> commands = commandsInLine(line);
    Judgement whole = judgeByList(step, line);
    if (commands.size() == 1 || whole.verdict == Verdict::Coherent) {
        return whole;
    }
    std::vector<std::string> actions;
    for (const std::string& command : commands) {
        Judgement judgement = judgeByList(step, command);
        if (judgement.verdict != Verdict::Coherent) {
            return actions.empty() ? judgement
                                   : Judgement{Verdict::Unreadable, "the game's list does not tell what can follow a "
                                                                    "command in the same line"};
        }
        actions.push_back(std::move(judgement.action));
    }
    return {.verdict = Verdict::Coherent, .reason = "the game lists each command", .action = join(actions, ". ")};
}

Judgement judgeByRules(const Transcript& transcript, std::size_t step, std::string_view line, Strictness strictness) {
    Situation situation(transcript, step);
    std::vector<std::string> played;
    std::string excuse;
    for (const std::string& command : situation.commandsIn(line)) {
        const auto attempt = situation.attempt(command);
        if (!attempt) {
            return notACommand();
        }
        if (attempt->command.object == "all" || attempt->command.object == "everything") {
            return {Verdict::Unreadable, "the judge does not know which things the game counts as all"};
        }
        if (attempt->obstacle && (strictness == Strictness::Strict || !situation.excuses(*attempt))) {
            return {Verdict::Incoherent, attempt->obstacle->reason};
        }
        if (attempt->obstacle) {
            excuse = attempt->obstacle->reason + ", which the player could not know";
        }
        played.push_back(textOf(attempt->command));
        situation = situation.after(*attempt);
    }
    const std::string action = join(played, ". ");
    return {Verdict::Coherent, excuse.empty() ? concat("the game admits \"", action, '"') : excuse, situation.state(),
            "> " + action};
}

bool attemptsChange(const std::string& command) {
    const std::vector<Command> readings = parseCommand(command);
    return !readings.empty() && readings[0].verb >= Verb::Go && readings[0].verb != Verb::Examine;
}

} // namespace

Judgement judgeCommand(const Transcript& transcript, std::size_t step, std::string_view sentence,
                       Strictness strictness) {
    Judgement judgement = Situation::isKnown(transcript, step) ? judgeByRules(transcript, step, sentence, strictness)
                                                               : judgeLineByList(transcript.steps.at(step), sentence);
    judgement.attemptsChange = std::ranges::any_of(commandsInLine(sentence), attemptsChange);
    return judgement;
}

State stateAfterLine(const Transcript& transcript, std::size_t step, std::string_view line) {
    Situation situation(transcript, step);
    for (const std::string& command : situation.commandsIn(line)) {
        // The engine drops the rest of a line at words that it does not know, or at a thing that is not in sight.
        const auto attempt = situation.attempt(command);
        if (!attempt || (attempt->obstacle && attempt->command.verb > Verb::Go &&
                         !situation.scene().isAccessible(situation.scene()[attempt->command.object]))) {
            break;
        }
        situation = situation.after(*attempt);
    }
    return situation.state();
}

} // namespace statelens::textworld
