#include "worlds/textworld/game_rules.h"

#include "support/strings.h"

#include <algorithm>

namespace statelens::textworld {
namespace {

using Kind = Obstacle::Kind;
using Outcome = std::optional<Obstacle>;

Obstacle because(const Thing& thing, std::string_view predicate, Kind kind = Kind::Plain) {
    return {std::string("the ").append(thing.name).append(" ").append(predicate), kind};
}

std::string whereIs(const Scene& scene, const Thing& thing) {
    if (thing.rooms.size() == 2) {
        return concat("is between the ", thing.rooms[0], " and the ", thing.rooms[1]);
    }
    if (thing.isCarried() || thing.holder.empty()) {
        return thing.isCarried() ? "is carried" : "is gone";
    }
    if (thing.relation == "at") {
        return concat("is in the ", thing.holder);
    }
    const Thing& holder = scene[thing.holder];
    return concat("is ", thing.relation, " the ", holder.name,
                  holder.holder != scene.room() ? concat(" in the ", holder.holder) : "");
}

Outcome requireAccessible(const Scene& scene, const Thing& thing) {
    if (scene.isAccessible(thing)) {
        return std::nullopt;
    }
    const bool isShutIn = scene[thing.holder].holder == scene.room();
    return because(thing, whereIs(scene, thing) +
                              (isShutIn ? ", which is not open" : concat(", and the player is in the ", scene.room())));
}

Outcome requireCarried(const Scene& scene, const Thing& thing) {
    return thing.isCarried() ? Outcome() : because(thing, whereIs(scene, thing) + ", and the player does not carry it");
}

Outcome going(const Scene& scene, const std::string& way) {
    const auto side = directionOf(way);
    if (!side || scene[scene.room()].exits.at(*side).room.empty()) {
        return because(scene[scene.room()], "has no exit " + (side ? "to the " + way : way));
    }
    const Thing& door = scene[scene[scene.room()].exits.at(*side).door];
    return door.name.empty() || door.condition == "open" ? Outcome() : because(door, "to the " + way + " is not open");
}

Outcome taking(const Scene& scene, const Thing& thing, const Thing& holder) {
    if (thing.isCarried()) {
        return because(thing, "is carried already");
    }
    if (!holder.name.empty() && thing.holder != holder.name) {
        return because(thing, concat(whereIs(scene, thing), ", not in or on the ", holder.name));
    }
    return thing.isPortable() ? Outcome() : because(thing, "is fixed in place", Kind::Fixed);
}

Outcome placing(const Scene& scene, const Thing& holder, Verb verb) {
    if (auto away = requireAccessible(scene, holder)) {
        return away;
    }
    if (holder.type != (verb == Verb::Put ? "supporter" : "container")) {
        return because(holder, verb == Verb::Put ? "cannot have things put on it" : "is not a container");
    }
    return verb == Verb::Put || holder.condition == "open" ? Outcome() : because(holder, "is not open");
}

Outcome opening(const Thing& thing, Verb verb) {
    if (verb == Verb::Close) {
        return thing.condition == "open" ? Outcome() : because(thing, "is not open");
    }
    if (thing.condition == "locked") {
        return because(thing, "is locked", Kind::Locked);
    }
    return thing.condition == "closed" ? Outcome() : because(thing, "is open already");
}

Outcome turningKey(const Scene& scene, const Thing& thing, const Thing& key, Verb verb) {
    if (thing.condition == "open") {
        return because(thing, "is open");
    }
    if (key.name.empty()) {
        return Obstacle{"the player carries no key"};
    }
    if (auto missing = requireCarried(scene, key)) {
        return missing;
    }
    if (key.type != "key") {
        return because(key, "is not a key");
    }
    if ((thing.condition == "locked") == (verb == Verb::Lock)) {
        return verb == Verb::Lock ? because(thing, "is locked already", Kind::Locked)
                                  : because(thing, "is not locked", Kind::NotLocked);
    }
    return thing.key == key.name ? Outcome() : because(key, concat("does not fit the ", thing.name), Kind::WrongKey);
}

void move(State& state, const std::string& name, std::string relation, std::string_view holder) {
    std::erase_if(state, [&](const Fact& fact) {
        return fact.entity == name && (fact.attribute == "at" || fact.attribute == "in" || fact.attribute == "on");
    });
    state.push_back({name, std::move(relation), std::string(holder)});
}

} // namespace

std::optional<Obstacle> obstacleTo(const Scene& scene, const Command& command) {
    using enum Verb;
    const Verb verb = command.verb;
    if (verb <= Go) {
        return verb == Go ? going(scene, command.object) : std::nullopt;
    }
    const Thing& thing = scene[command.object];
    const Thing& other = scene[command.other];
    const bool mustCarry = verb == Drop || verb == Put || verb == Insert || verb == Eat;
    if (auto obstacle = mustCarry ? requireCarried(scene, thing) : requireAccessible(scene, thing)) {
        return obstacle;
    }
    switch (verb) {
    case Take:
        return taking(scene, thing, other);
    case Put:
    case Insert:
        return placing(scene, other, verb);
    case Eat:
        return thing.type == "food" || thing.isEdible ? Outcome() : because(thing, "is not edible");
    case Examine:
    case Drop:
        return std::nullopt;
    default:
        if (thing.condition.empty()) {
            return because(thing, "does not open or lock");
        }
        return verb == Open || verb == Close ? opening(thing, verb) : turningKey(scene, thing, other, verb);
    }
}

State stateAfter(State state, const Scene& scene, const Command& command) {
    using enum Verb;
    const std::string& name = command.object;
    switch (const Verb verb = command.verb) {
    case Go:
        move(state, player, "at", scene[scene.room()].exits.at(directionOf(name).value()).room);
        break;
    case Take:
        move(state, name, "in", inventory);
        break;
    case Drop:
        move(state, name, "at", scene.room());
        break;
    case Put:
    case Insert:
        move(state, name, verb == Put ? "on" : "in", command.other);
        break;
    case Eat:
        move(state, name, "is", "eaten");
        break;
    case Open:
    case Close:
    case Lock:
    case Unlock:
        std::erase(state, Fact{name, "is", std::string(scene[name].condition)});
        state.push_back({name, "is", verb == Open ? "open" : verb == Lock ? "locked" : "closed"});
        break;
    default:
        break;
    }
    return asSortedSet(std::move(state));
}

std::vector<Command> commandsAbout(const Scene& scene, const std::vector<const Thing*>& things) {
    using enum Verb;
    std::vector<Command> commands{{Look}, {Inventory}};
    for (const std::string_view way : directions) {
        commands.push_back({Go, std::string(way)});
    }
    for (const Thing* thing : things) {
        const auto add = [&](bool applies, Verb verb, std::string_view other = "") {
            if (applies) {
                commands.push_back({verb, std::string(thing->name), std::string(other)});
            }
        };
        const bool opens = !thing->condition.empty();
        add(true, Examine);
        add(thing->isPortable(), Take, scene[thing->holder].relation == "at" ? thing->holder : "");
        add(thing->isPortable(), Drop);
        add(thing->type == "food" || thing->isEdible, Eat);
        add(opens, Open);
        add(opens, Close);
        for (const Thing* other : things) {
            add(thing->isPortable() && other->type == "supporter", Put, other->name);
            add(thing->isPortable() && other->type == "container", Insert, other->name);
            add(opens && other->type == "key", Lock, other->name);
            add(opens && other->type == "key", Unlock, other->name);
        }
    }
    return commands;
}

} // namespace statelens::textworld
