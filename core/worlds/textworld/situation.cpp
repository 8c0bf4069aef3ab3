#include "worlds/textworld/situation.h"

#include "support/strings.h"

#include <algorithm>

namespace statelens::textworld {
namespace {

bool holdsAt(const Step& step, const Fact& fact) {
    const State* belief = step.state(beliefLayer);
    return belief != nullptr && std::ranges::count(*belief, fact) > 0;
}

} // namespace

Situation::Situation(const Transcript& transcript, std::size_t step)
    : Situation(transcript, step, transcript.steps.at(step).states.at(fullLayer), "") {}

Situation::Situation(const Transcript& transcript, std::size_t step, SharedState state, std::string lastNoun)
    : transcript_(&transcript), step_(step), state_(std::move(state)), scene_(*state_, transcript.background),
      lastNounInLine_(std::move(lastNoun)) {}

Situation Situation::after(const Attempt& attempt) const {
    return {*transcript_, step_, attempt.obstacle ? state_ : SharedState(stateAfter(*state_, scene_, attempt.command)),
            attempt.command.verb > Verb::Go ? asNoun(attempt.command.object) : lastNounInLine_};
}

std::vector<std::string> Situation::commandsIn(std::string_view line) const {
    std::vector<std::string> commands = commandsInLine(line);
    const auto namesThings = [&](const Command& reading) {
        return !thingsMeant(reading.object).empty() && (reading.other.empty() || !thingsMeant(reading.other).empty());
    };
    if (commands.size() > 1 && std::ranges::any_of(parseCommand(line), namesThings)) {
        return {std::string(line)};
    }
    return commands;
}

bool Situation::isKnown(const Transcript& transcript, std::size_t step) {
    return !transcript.background.empty() && transcript.steps.at(step).state(fullLayer) != nullptr;
}

bool Situation::believes(const Fact& fact) const {
    return holdsAt(transcript_->steps[step_], fact);
}

bool Situation::hasBelieved(const Fact& fact) const {
    return std::ranges::any_of(std::span(transcript_->steps).first(step_ + 1),
                               [&](const Step& step) { return holdsAt(step, fact); });
}

std::vector<const Thing*> Situation::knownThings() const {
    std::vector<const Thing*> things = scene_.objects();
    if (const State* belief = transcript_->steps[step_].state(beliefLayer)) {
        std::erase_if(things,
                      [&](const Thing* thing) { return std::ranges::count(*belief, thing->name, &Fact::entity) == 0; });
    }
    return things;
}

std::string Situation::lastNoun() const {
    if (!lastNounInLine_.empty()) {
        return lastNounInLine_;
    }
    // A command's own step is left out: "it" there means something earlier.
    for (std::size_t step = step_; step-- > 0;) {
        const std::string& text = transcript_->steps[step].text;
        const auto readings = isCommand(text) ? parseCommand(commandsInLine(text).back()) : std::vector<Command>();
        if (!readings.empty() && readings[0].verb > Verb::Go && readings[0].object != "it") {
            return readings[0].object;
        }
    }
    return "it";
}

std::vector<const Thing*> Situation::thingsMeant(const std::string& noun) const {
    const std::string meant = noun == "it" ? lastNoun() : noun;
    std::vector<const Thing*> things = scene_.objects();
    const std::string_view firstWord = std::string_view(meant).substr(0, meant.find(' '));
    std::erase_if(things, [&](const Thing* thing) {
        return !contains(asciiLower(thing->name), firstWord) || !canMean(meant, thing->name);
    });
    // As in the engine's list, a thing's whole name means that thing, even if it is part of another's.
    const auto whole = std::ranges::find(things, meant, [](const Thing* thing) { return asNoun(thing->name); });
    return whole == things.end() ? things : std::vector{*whole};
}

std::vector<std::string> Situation::impliedOthers(Verb verb, const Thing& object) const {
    if (verb == Verb::Take && scene_[object.holder].relation == "at") {
        return {std::string(object.holder)};
    }
    std::vector<std::string> keys;
    for (const Thing* thing : scene_.objects()) {
        if ((verb == Verb::Lock || verb == Verb::Unlock) && thing->type == "key" && thing->isCarried()) {
            keys.emplace_back(thing->name);
        }
    }
    return keys.empty() ? std::vector<std::string>(1) : keys;
}

int Situation::distanceFromPossible(const Attempt& attempt) const {
    if (!attempt.obstacle || excuses(attempt)) {
        return attempt.obstacle ? 1 : 0;
    }
    return scene_.isAccessible(scene_[attempt.command.object]) ? 2 : 3;
}

std::optional<Situation::Attempt> Situation::attempt(std::string_view text) const {
    std::vector<Attempt> attempts;
    std::optional<Attempt> unknown;
    for (const Command& reading : parseCommand(text)) {
        if (reading.verb <= Verb::Go) {
            return Attempt{reading, obstacleTo(scene_, reading)};
        }
        const auto objects = thingsMeant(reading.object);
        std::vector<std::string> named;
        for (const Thing* other : reading.other.empty() ? std::vector<const Thing*>() : thingsMeant(reading.other)) {
            named.emplace_back(other->name);
        }
        if (!unknown) {
            const std::string& noun = objects.empty() ? reading.object : reading.other;
            unknown = {reading, Obstacle{concat("nothing in this game is called \"", noun, '"')}};
        }
        for (const Thing* object : objects) {
            for (const std::string& other : reading.other.empty() ? impliedOthers(reading.verb, *object) : named) {
                const Command command{reading.verb, std::string(object->name), other};
                attempts.push_back({command, obstacleTo(scene_, command)});
            }
        }
    }
    if (attempts.empty()) {
        return unknown;
    }
    return std::ranges::min(attempts, {}, [&](const Attempt& one) { return distanceFromPossible(one); });
}

bool Situation::excuses(const Attempt& attempt) const {
    using enum Obstacle::Kind;
    const Obstacle::Kind kind = attempt.obstacle.value().kind;
    if (kind == Plain || kind == Fixed) {
        return kind == Fixed;
    }
    const std::string& name = attempt.command.object;
    const std::string key(scene_[name].key);
    const bool knowsBetterKey =
        !attempt.command.other.empty() && attempt.command.other != key && believes({name, "key", key});
    if (kind == NotLocked) {
        return !knowsBetterKey && !hasBelieved({name, "is", "open"}) && !believes({name, "key", key});
    }
    return !knowsBetterKey && (kind == WrongKey || !believes({name, "is", "locked"}));
}

} // namespace statelens::textworld
