#pragma once

#include "worlds/textworld/facts.h"

namespace statelens::textworld {

struct PlanExit {
    std::size_t direction = 0;
    std::string door;      ///< empty for an open passage
    std::string condition; ///< of the door, where the state gives it
};

struct PlanItem {
    std::string name;
    std::string condition;
    int depth = 0; ///< 1 for what is in or on the item before it, or carried by the player
};

struct PlanRoom {
    std::string name; ///< empty for things whose room the state does not give
    int column = 0;
    int row = 0; ///< growing southward
    std::vector<PlanItem> items;
    std::vector<PlanExit> exits;
};

/// The rooms that a state speaks of, on a grid from (0, 0). It copes with any facts, since a model may write them.
std::vector<PlanRoom> floorPlanOf(const State& state);

} // namespace statelens::textworld
