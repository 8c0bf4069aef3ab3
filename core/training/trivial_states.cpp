#include "training/trivial_states.h"

#include <algorithm>

namespace statelens {

State canonicalStateAt(const World& world, const Transcript& transcript, std::size_t step, const std::string& layer) {
    const State* state = transcript.steps.at(step).state(layer);
    return state != nullptr ? world.canonical(*state) : State();
}

bool isNontrivial(const World& world, const State& entityFacts, const State& openingFacts) {
    return entityFacts != openingFacts && !world.isEmpty(entityFacts);
}

State withoutEntity(State entityFacts) {
    for (Fact& fact : entityFacts) {
        fact.entity.clear();
    }
    return entityFacts;
}

double f1Of(const State& gold, const ParsedState& predicted) {
    const auto size = gold.size() + predicted.facts.size() + predicted.unparsablePhrases;
    const State sorted = asSortedSet(gold);
    const auto shared = std::ranges::count_if(
        predicted.facts, [&](const Fact& fact) { return std::ranges::binary_search(sorted, fact); });
    return size == 0 ? 1 : 2.0 * static_cast<double>(shared) / static_cast<double>(size);
}

CommonestStates commonestStates(const DataSplit& split, const World& world, const std::string& layer,
                                const Task& task) {
    std::map<State, std::size_t> stateCounts;
    std::map<Fact, std::size_t> factCounts;
    std::size_t states = 0;
    std::size_t facts = 0;
    const Transcript* opened = nullptr;
    FactsByEntity opening;
    for (const TrainingItem& item : split.items) {
        throwIfStopped(task.stop);
        if (!item.annotated) {
            continue;
        }
        const Transcript& transcript = split.corpus.transcripts[item.example.transcript];
        if (std::exchange(opened, &transcript) != &transcript) {
            opening = FactsByEntity(canonicalStateAt(world, transcript, 0, layer));
        }
        const State state = canonicalStateAt(world, transcript, item.example.step, layer);
        ++states;
        facts += state.size();
        for (const Fact& fact : state) {
            ++factCounts[fact];
        }
        for (const FactsByEntity entities(state); const auto& [entity, about] : entities.all()) {
            if (isNontrivial(world, about, opening.of(entity))) {
                ++stateCounts[withoutEntity(about)];
            }
        }
    }
    return {stateCounts.empty() ? State() : commonest(stateCounts, 1).front(),
            commonest(factCounts, states == 0 ? 0 : (facts + states / 2) / states)};
}

} // namespace statelens
