#include "worlds/textworld/floor_plan.h"

#include "worlds/textworld/scene.h"

#include <algorithm>
#include <set>

namespace statelens::textworld {
namespace {

std::vector<PlanRoom> roomsOf(const Scene& scene) {
    std::set<std::string_view> names;
    std::set<std::string_view> doors;
    for (const auto& [name, thing] : scene.things()) {
        names.insert(thing.relation == "at" ? thing.holder : "");
        for (const Exit& exit : thing.exits) {
            names.insert({exit.exists ? name : "", exit.room});
            doors.insert(exit.door);
        }
    }
    std::map<std::string_view, PlanRoom> rooms;
    const auto itemOf = [](const Thing& thing, int depth) {
        return PlanItem{std::string(thing.name), std::string(thing.condition), depth};
    };
    for (const auto& [name, thing] : scene.things()) {
        const std::string_view holder = thing.isCarried() ? std::string_view(player) : thing.holder;
        const bool isListedUnderHolder = thing.relation != "at" && scene[holder].relation == "at";
        if (names.contains(name) || doors.contains(name) || isListedUnderHolder) {
            continue;
        }
        auto& items = rooms[thing.relation == "at" ? thing.holder : ""].items;
        items.push_back(itemOf(thing, 0));
        for (const auto& entry : scene.things()) {
            const Thing& inner = entry.second;
            if (thing.relation == "at" && inner.relation != "at" &&
                (inner.isCarried() ? player : inner.holder) == name) {
                items.push_back(itemOf(inner, 1));
            }
        }
    }
    std::vector<PlanRoom> list;
    for (const std::string_view name : names) {
        PlanRoom room{.name = std::string(name), .items = rooms[name].items};
        for (std::size_t side = 0; side < directions.size(); ++side) {
            if (const Exit& exit = scene[name].exits.at(side); exit.exists) {
                room.exits.push_back({side, std::string(exit.door), std::string(scene[exit.door].condition)});
            }
        }
        if (!name.empty() || !room.items.empty()) {
            list.push_back(std::move(room));
        }
    }
    return list;
}

/// Lays out each connected part beside the last. A room whose place is taken starts a part of its own.
void arrange(std::vector<PlanRoom>& rooms, const Scene& scene) {
    constexpr std::array<std::pair<int, int>, 4> offsets{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
    std::set<const PlanRoom*> placed;
    int nextColumn = 0;
    for (auto start = rooms.rbegin(); start != rooms.rend(); ++start) {
        if (!placed.insert(&*start).second) {
            continue;
        }
        std::vector<PlanRoom*> part{&*start};
        std::set<std::pair<int, int>> taken{{0, 0}};
        for (std::size_t index = 0; index < part.size(); ++index) {
            for (std::size_t side = 0; side < offsets.size(); ++side) {
                const std::string_view name = scene[part[index]->name].exits.at(side).room;
                const auto next = std::ranges::find(rooms, name, &PlanRoom::name);
                const std::pair place(part[index]->column + offsets.at(side).first,
                                      part[index]->row + offsets.at(side).second);
                if (!name.empty() && next != rooms.end() && !placed.contains(&*next) && taken.insert(place).second) {
                    std::tie(next->column, next->row) = place;
                    placed.insert(part.emplace_back(&*next));
                }
            }
        }
        const int top = std::ranges::min(taken, {}, &std::pair<int, int>::second).second;
        for (PlanRoom* room : part) {
            room->column += nextColumn - taken.begin()->first;
            room->row -= top;
        }
        nextColumn += taken.rbegin()->first - taken.begin()->first + 1;
    }
}

} // namespace

std::vector<PlanRoom> floorPlanOf(const State& state) {
    const State none;
    const Scene scene(state, none);
    std::vector<PlanRoom> rooms = roomsOf(scene);
    arrange(rooms, scene);
    return rooms;
}

} // namespace statelens::textworld
