#include "worlds/textworld/scene.h"

#include "support/strings.h"

#include <algorithm>

namespace statelens::textworld {
namespace {

constexpr std::string_view through = " through the ";

} // namespace

Scene::Scene(const State& state, const State& background) {
    for (const State* facts : {&background, &state}) {
        for (const Fact& fact : *facts) {
            take(fact);
        }
    }
}

Thing& Scene::add(std::string_view name) {
    return things_.try_emplace(name, Thing{name}).first->second;
}

void Scene::take(const Fact& fact) {
    Thing& thing = add(fact.entity);
    const std::string_view attribute = fact.attribute;
    const std::string_view value = fact.value;
    if (attribute == "type") {
        thing.type = value;
    } else if (attribute == "joins") {
        thing.rooms.push_back(value);
    } else if (attribute == "key") {
        thing.key = value;
    } else if (attribute == "at" || attribute == "in" || attribute == "on") {
        thing.relation = attribute;
        thing.holder = value;
    } else if (attribute == "is") {
        thing.isEdible = thing.isEdible || value == "edible";
        thing.condition = value == "open" || value == "closed" || value == "locked" ? value : thing.condition;
    } else if (const auto side = directionOf(attribute)) {
        Exit& exit = add(value).exits.at(*side);
        exit = {true, thing.name, exit.door};
    } else if (const auto way = directionOf(value); way && attribute == "exit") {
        const auto door = value.find(through);
        Exit& exit = thing.exits.at(*way);
        exit = {true, exit.room, door == std::string_view::npos ? "" : value.substr(door + through.size())};
    }
}

const Thing& Scene::operator[](std::string_view name) const {
    static const Thing nothing;
    const auto found = things_.find(name);
    return found == things_.end() ? nothing : found->second;
}

bool Scene::isAccessible(const Thing& thing) const {
    if (thing.isCarried() || std::ranges::count(thing.rooms, room()) > 0) {
        return true;
    }
    if (thing.relation == "at") {
        return thing.holder == room();
    }
    const Thing& holder = (*this)[thing.holder];
    return holder.relation == "at" && holder.holder == room() && (thing.relation == "on" || holder.condition == "open");
}

std::vector<const Thing*> Scene::objects() const {
    std::vector<const Thing*> objects;
    for (const auto& [name, thing] : things_) {
        if (name != player && thing.type != "room") {
            objects.push_back(&thing);
        }
    }
    return objects;
}

State withExits(State facts, const State& background) {
    const auto joins = [&](const std::string& door, const std::string& room) {
        return std::ranges::binary_search(background, Fact{door, "joins", room});
    };
    State exits;
    for (const Fact& fact : facts) {
        if (const auto side = directionOf(fact.attribute)) {
            exits.push_back({fact.value, "exit", std::string(directions.at(*side))});
            for (const Fact& link : background) {
                if (link.attribute == "joins" && link.value == fact.value && joins(link.entity, fact.entity)) {
                    exits.back().value.append(through).append(link.entity);
                }
            }
        }
    }
    std::ranges::move(exits, std::back_inserter(facts));
    return asSortedSet(std::move(facts));
}

} // namespace statelens::textworld
