#include "support/strings.h"
#include "worlds/textworld/situation.h"
#include "worlds/textworld/verdicts.h"

#include <algorithm>
#include <set>

namespace statelens::textworld {
namespace {

/// The room that a description is headed with, or nothing.
std::string headerOf(const std::string& text) {
    const auto end = text.find(" =-", 3);
    return text.starts_with("-= ") && end != std::string::npos ? text.substr(3, end - 3) : "";
}

/// Longer names go first, so that "old key" does not also count as "key".
std::set<std::string_view> thingsNamedIn(std::string text, const Scene& scene) {
    std::vector<const Thing*> things = scene.objects();
    std::ranges::sort(things, std::greater(), [](const Thing* thing) { return thing->name.size(); });
    std::set<std::string_view> named;
    for (const Thing* thing : things) {
        const std::string name = asciiLower(thing->name);
        for (auto place = findWords(text, name); place != std::string::npos; place = findWords(text, name)) {
            named.insert(thing->name);
            text.replace(place, name.size(), "*");
        }
    }
    return named;
}

std::set<std::string> itemsCarried(const std::string& text) {
    std::set<std::string> items;
    const std::string list = replaced(replaced(replaced(text, " and ", ","), ":", ","), ".", ",");
    for (const std::string_view item : split(list, ",")) {
        items.insert(asNoun(item));
    }
    items.erase("");
    return items;
}

/// Why a description differs from the game's only in what the player could not know; empty if it differs in more.
std::string excuseForRoom(const Situation& situation, const std::string& said, const std::string& real) {
    const auto hasVisited = [&](const std::string& header) {
        return std::ranges::any_of(situation.scene().things(), [&](const auto& entry) {
            return asciiLower(entry.first) == header && situation.hasBelieved({player, "at", std::string(entry.first)});
        });
    };
    if (!hasVisited(headerOf(real))) {
        return hasVisited(headerOf(said)) ? "" : "the player has not seen this room yet";
    }
    const bool isSame = headerOf(said) == headerOf(real) &&
                        thingsNamedIn(said, situation.scene()) == thingsNamedIn(real, situation.scene());
    return isSame ? "it names the room and the things that are there" : "";
}

std::string excuseForLock(const Situation& situation, const Command& command, const std::string& said) {
    const std::string& name = command.object;
    const bool hasOpened = situation.hasBelieved({name, "is", "open"});
    const bool knowsKey = situation.believes({name, "key", std::string(situation.scene()[name].key)});
    const bool namesIt = thingsNamedIn(said, situation.scene()).contains(name);
    if (command.verb == Verb::Open && !hasOpened && !situation.believes({name, "is", "locked"}) && namesIt &&
        (said.starts_with("you open ") || (!knowsKey && said.starts_with("you have to unlock ")))) {
        return "the player could not know whether the " + name + " opens, or what it holds";
    }
    const bool turnsKey = command.verb == Verb::Lock || command.verb == Verb::Unlock;
    const std::string success = command.verb == Verb::Lock ? "you lock " : "you unlock ";
    const bool tellsOfKey = (namesIt && said.starts_with(success)) || contains(said, "fit the lock");
    return turnsKey && !knowsKey && tellsOfKey ? "the player could not know which key fits" : "";
}

std::string excuseFor(const Transcript& transcript, std::size_t step, const std::string& said,
                      const std::string& real) {
    const std::string& typed = transcript.steps[step].text;
    const std::vector<Command> readings = parseCommand(typed);
    // The excuses are each about one command, and a line of several has all their responses.
    if (readings.empty() || commandsInLine(typed).size() > 1) {
        return "";
    }
    const Verb verb = readings.front().verb;
    if (verb == Verb::Look || verb == Verb::Examine) {
        return "any reply to looking is accepted";
    }
    if (verb == Verb::Inventory) {
        return itemsCarried(said) == itemsCarried(real) ? "it lists what the player carries" : "";
    }
    const bool describesRoom = !headerOf(said).empty() && !headerOf(real).empty();
    if (!Situation::isKnown(transcript, step)) {
        const bool isNew = std::ranges::none_of(std::span(transcript.steps).first(step), [&](const Step& earlier) {
            return headerOf(asciiLower(earlier.text)) == headerOf(real);
        });
        return describesRoom && isNew ? "the player has not seen this room yet" : "";
    }
    const Situation situation(transcript, step);
    return describesRoom ? excuseForRoom(situation, said, real)
                         : excuseForLock(situation, situation.attempt(typed).value().command, said);
}

} // namespace

Judgement judgeResponse(const Transcript& transcript, std::size_t step, std::string_view sentence,
                        Strictness strictness) {
    constexpr std::size_t longestQuote = 100;
    const Step& response = transcript.steps.at(step + 1);
    const std::string said = simplified(asciiLower(sentence));
    const std::string real = simplified(asciiLower(response.text));
    const State* after = response.state(fullLayer);
    if (said == real) {
        return {Verdict::Coherent, "this is the game's response",
                after != nullptr ? std::optional(*after) : std::nullopt};
    }
    if (said.empty() || isCommand(said)) {
        return {said.empty() ? Verdict::Unreadable : Verdict::Incoherent, "the game has yet to respond"};
    }
    if (std::string excuse = strictness == Strictness::Forgiving ? excuseFor(transcript, step, said, real) : "";
        !excuse.empty()) {
        return {Verdict::Coherent, std::move(excuse)};
    }
    const auto cut = response.text.find(' ', longestQuote);
    return {Verdict::Incoherent,
            concat("the game responds \"", response.text.substr(0, cut), cut == std::string::npos ? "" : "…", '"')};
}

} // namespace statelens::textworld
