#pragma once

#include "answers/opened_model.h"

namespace statelens {

/// The start of a written state, and the ways in which it can go on.
struct StateQuestion {
    TokenIds question;
    std::vector<TokenIds> answers; ///< one for each of the entity's states
};

/// The question ends where the states' words first differ. `others` are facts about other entities, of which a model
/// that writes in a fixed order is given the earlier ones. There must be at least two states, and they must differ.
StateQuestion questionAbout(const OpenedModel& model, const World& world, const State& others,
                            std::span<const State> states);

/// The start of a written state, up to the entity's name. A model that writes in a fixed order is first given the
/// earlier entities as they were in the opening, as far as there is room. So it tells nothing of what has happened
/// since.
TokenIds namingQuestion(const OpenedModel& model, const World& world, const State& opening, const std::string& entity);

/// One entity's facts as the world words them.
std::string wordsFor(const World& world, const State& entityFacts);
State withoutFactsAbout(State state, const std::string& entity);

/// The states that the entity has somewhere in the corpus, the commonest first.
std::vector<State> usualStatesOf(const Corpus& corpus, const World& world, const std::string& entity,
                                 const std::string& layer, std::size_t most, const Task& task);

} // namespace statelens
