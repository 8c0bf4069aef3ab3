#include "worlds/state_graph.h"

#include "worlds/boxes/shelf.h"
#include "worlds/pddl/pddl_world.h"

#include <algorithm>

namespace statelens {
namespace {

StateGraph graphOfBoxes(const State& state) {
    StateGraph graph;
    for (const auto& [box, things] : boxes::shelfOf(state)) {
        graph.objects.push_back({boxes::boxName(box), {things.begin(), things.end()}});
    }
    return graph;
}

/// A fact about two objects is an arrow, and any other a line in its entity's card.
StateGraph graphOfAtoms(const pddl::Domain& domain, const State& state) {
    StateGraph graph;
    std::map<std::string, std::size_t> places;
    const auto placeOf = [&](const std::string& name) {
        const auto [entry, isNew] = places.emplace(name, graph.objects.size());
        if (isNew) {
            graph.objects.push_back({name});
        }
        return entry->second;
    };
    std::map<std::pair<std::size_t, std::size_t>, std::vector<std::string>> labels;
    for (const Fact& fact : state) {
        const std::optional<pddl::NamedAtom> atom = pddl::namedAtomOf(fact, domain);
        const std::size_t from = placeOf(fact.entity);
        if (atom && atom->names.size() == 2 && fact.value != fact.entity) {
            labels[{from, placeOf(fact.value)}].push_back(fact.attribute);
        } else {
            graph.objects[from].lines.push_back(atom && atom->names.size() < 2 ? fact.attribute
                                                                               : fact.attribute + " " + fact.value);
        }
    }
    for (const auto& [ends, names] : labels) {
        graph.relations.push_back({ends.first, ends.second, join(names, ", ")});
    }
    return graph;
}

/// Each object stands on the first one that it points to, unless that closes a circle. So a tower looks like one.
void layOut(StateGraph& graph) {
    const std::size_t ground = graph.objects.size();
    std::vector<std::size_t> below(ground, ground);
    for (const GraphRelation& relation : graph.relations) {
        std::size_t foot = relation.to;
        while (below[foot] != ground) {
            foot = below[foot];
        }
        if (below[relation.from] == ground && foot != relation.from) {
            below[relation.from] = relation.to;
        }
    }
    std::vector<std::vector<std::size_t>> above(ground + 1);
    for (std::size_t object = 0; object < ground; ++object) {
        above[below[object]].push_back(object);
    }
    // The objects with nothing on them get the columns from left to right, and the others stand under their middle.
    std::vector<std::size_t> order;
    double columns = 0;
    for (std::vector<std::size_t> waiting(above[ground].rbegin(), above[ground].rend()); !waiting.empty();) {
        const std::size_t object = order.emplace_back(waiting.back());
        waiting.pop_back();
        graph.objects[object].level = below[object] == ground ? 0 : graph.objects[below[object]].level + 1;
        graph.objects[object].column = above[object].empty() ? columns++ : 0;
        waiting.insert(waiting.end(), above[object].rbegin(), above[object].rend());
    }
    std::ranges::reverse(order);
    for (const std::size_t object : order) {
        if (!above[object].empty()) {
            graph.objects[object].column =
                (graph.objects[above[object].front()].column + graph.objects[above[object].back()].column) / 2;
        }
    }
}

} // namespace

bool hasStateGraph(const World& world) {
    return world.name() == boxes::domainName || dynamic_cast<const pddl::PddlWorld*>(&world) != nullptr;
}

StateGraph stateGraphOf(const World& world, const State& state) {
    const auto* ofRules = dynamic_cast<const pddl::PddlWorld*>(&world);
    StateGraph graph =
        ofRules != nullptr ? graphOfAtoms(ofRules->rules().domain, world.canonical(state)) : graphOfBoxes(state);
    layOut(graph);
    return graph;
}

} // namespace statelens
