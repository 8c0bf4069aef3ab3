#include "training/trivial_states.h"

#include <algorithm>

namespace statelens {
namespace {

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

} // namespace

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

CommonestStates commonestStates(const DataSplit& split, const World& world, const std::string& layer) {
    std::map<State, std::size_t> stateCounts;
    std::map<Fact, std::size_t> factCounts;
    std::size_t states = 0;
    std::size_t facts = 0;
    for (const TrainingItem& item : split.items) {
        if (!item.annotated) {
            continue;
        }
        const Transcript& transcript = split.corpus.transcripts[item.example.transcript];
        const State opening = canonicalStateAt(world, transcript, 0, layer);
        const State state = canonicalStateAt(world, transcript, item.example.step, layer);
        ++states;
        facts += state.size();
        for (const Fact& fact : state) {
            ++factCounts[fact];
        }
        for (const std::string& entity : entitiesOf(state)) {
            if (State about = factsAbout(state, entity); isNontrivial(world, about, factsAbout(opening, entity))) {
                ++stateCounts[withoutEntity(std::move(about))];
            }
        }
    }
    return {stateCounts.empty() ? State() : commonest(stateCounts, 1).front(),
            commonest(factCounts, states == 0 ? 0 : (facts + states / 2) / states)};
}

} // namespace statelens
