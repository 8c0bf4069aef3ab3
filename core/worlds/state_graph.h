#pragma once

// A state as objects and their relations, laid out for drawing.

#include "worlds/world.h"

namespace statelens {

struct GraphObject {
    std::string name;
    std::vector<std::string> lines; ///< what holds of it alone
    double column = 0;
    std::size_t level = 0; ///< it stands one above the first object that it is related to
};

struct GraphRelation {
    std::size_t from = 0; ///< these two are places among the objects
    std::size_t to = 0;
    std::string label;
};

struct StateGraph {
    std::vector<GraphObject> objects;
    std::vector<GraphRelation> relations;
};

/// Whether its states are drawn so: it is Boxes, or its rules are PDDL.
bool hasStateGraph(const World& world);
StateGraph stateGraphOf(const World& world, const State& state);

} // namespace statelens
