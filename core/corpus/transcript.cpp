#include "corpus/transcript.h"

#include <algorithm>
#include <unordered_set>

namespace statelens {

const State* Step::state(const std::string& layer) const {
    const auto found = states.find(layer);
    return found == states.end() ? nullptr : found->second.get();
}

State asSortedSet(State facts) {
    std::ranges::sort(facts);
    facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
    return facts;
}

std::vector<std::string> entitiesOf(const State& state) {
    std::vector<std::string> entities;
    std::unordered_set<std::string_view> seen;
    for (const Fact& fact : state) {
        if (seen.insert(fact.entity).second) {
            entities.push_back(fact.entity);
        }
    }
    return entities;
}

std::vector<std::string> entitiesOf(const Transcript& transcript, const std::string& layer) {
    State allFacts;
    for (const Step& step : transcript.steps) {
        if (const State* state = step.state(layer)) {
            allFacts.insert(allFacts.end(), state->begin(), state->end());
        }
    }
    return entitiesOf(allFacts);
}

State factsAbout(const State& state, const std::string& entity) {
    State facts;
    std::ranges::copy_if(state, std::back_inserter(facts), [&](const Fact& fact) { return fact.entity == entity; });
    return asSortedSet(std::move(facts));
}

} // namespace statelens
