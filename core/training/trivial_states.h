#pragma once

#include "training/training_data.h"

#include <algorithm>

namespace statelens {

/// The canonical state of a step; empty where it is not annotated.
State canonicalStateAt(const World& world, const Transcript& transcript, std::size_t step, const std::string& layer);
/// An entity's facts are trivial if they are those of the opening, or say that it holds nothing.
bool isNontrivial(const World& world, const State& entityFacts, const State& openingFacts);
/// The facts with "" for their entity, so that two entities' states can be compared.
State withoutEntity(State entityFacts);

/// Unparsable phrases are wrong facts, and two empty states agree.
double f1Of(const State& gold, const ParsedState& predicted);

template <typename Item>
std::vector<Item> commonest(const std::map<Item, std::size_t>& counts, std::size_t wanted) {
    std::vector<std::pair<Item, std::size_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.second > b.second; });
    std::vector<Item> items;
    for (std::size_t rank = 0; rank < std::min(wanted, ranked.size()); ++rank) {
        items.push_back(ranked[rank].first);
    }
    return items;
}

/// What a guesser who never reads the context would learn from the training data.
struct CommonestStates {
    State nontrivialState; ///< without an entity
    State facts;           ///< as many as a state has on average
};

CommonestStates commonestStates(const DataSplit& split, const World& world, const std::string& layer, const Task& task);

} // namespace statelens
