#pragma once

#include "evaluation/metric.h"
#include "worlds/world.h"
#include <set>

namespace statelens {

/// An annotated context. Its states are canonical.
struct StateCase {
    std::string transcript;
    std::size_t step = 0;
    SharedState opening; ///< one for all cases of a transcript
    State gold;
};

std::vector<Example> annotatedExamplesOf(const Corpus& corpus, const World& world, const std::string& layer);
std::vector<StateCase> stateCasesOf(const Corpus& corpus, const World& world, const std::vector<Example>& annotated,
                                    const std::string& layer);

/// Each takes one prediction for each case, and throws NotMeasurable if no case counts.
Metric entityAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted);
/// A context is right if no entity is wrong, an invented one included, and its answer is not among the `unreadable`
/// ones.
Metric worldAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted, const World& world,
                     const std::set<std::size_t>& unreadable = {});
/// `commonestState` has "" for its entity.
Metric nontrivialAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted, const World& world,
                          const State& commonestState);
Metric factF1(const std::vector<StateCase>& cases, const std::vector<ParsedState>& predicted,
              const State& commonestFacts);

/// Whether some case has an entity that nontrivialAccuracy() counts.
bool hasNontrivialCase(const std::vector<StateCase>& cases, const World& world);

/// The one rule by which the metrics, the grid and the surveys call an entity wrong. Both states are the entity's own
/// facts; the prediction is canonical. An entity that only the prediction has is invented, and so wrong. There is no
/// verdict where neither has it, or where the domain lists the entity and the annotation has left it out.
std::optional<bool> isEntityRight(const World& world, const std::string& entity, const State& gold,
                                  const State& predicted);
/// Of whole states: gold entities in their order, and then invented ones.
std::vector<std::string> wrongEntities(const World& world, const State& gold, const State& predicted);

} // namespace statelens
