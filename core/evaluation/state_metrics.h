#pragma once

#include "evaluation/metric.h"
#include "worlds/world.h"

namespace statelens {

/// An annotated context. Its states are canonical.
struct StateCase {
    std::string transcript;
    std::size_t step = 0;
    State opening;
    State gold;
};

std::vector<Example> annotatedExamplesOf(const Corpus& corpus, const World& world, const std::string& layer);
std::vector<StateCase> stateCasesOf(const Corpus& corpus, const World& world, const std::vector<Example>& annotated,
                                    const std::string& layer);

/// Each takes one prediction for each case, and throws NotMeasurable if no case counts.
Metric entityAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted);
Metric worldAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted);
/// `commonestState` has "" for its entity.
Metric nontrivialAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted, const World& world,
                          const State& commonestState);
Metric factF1(const std::vector<StateCase>& cases, const std::vector<ParsedState>& predicted,
              const State& commonestFacts);

/// Whether a canonical prediction gives the entity exactly its gold facts.
bool isEntityRight(const World& world, const State& gold, const State& predicted, const std::string& entity);

} // namespace statelens
