#pragma once

#include "training/training_data.h"

namespace statelens {

/// The canonical state of a step; empty where it is not annotated.
State canonicalStateAt(const World& world, const Transcript& transcript, std::size_t step, const std::string& layer);
/// An entity's facts are trivial if they are those of the opening, or say that it holds nothing.
bool isNontrivial(const World& world, const State& entityFacts, const State& openingFacts);
/// The facts with "" for their entity, so that two entities' states can be compared.
State withoutEntity(State entityFacts);

/// What a guesser who never reads the context would learn from the training data.
struct CommonestStates {
    State nontrivialState; ///< without an entity
    State facts;           ///< as many as a state has on average
};

CommonestStates commonestStates(const DataSplit& split, const World& world, const std::string& layer);

} // namespace statelens
