#include "corpus/transcript.h"

#include <algorithm>
#include <span>
#include <unordered_set>

namespace statelens {

const State* Step::state(const std::string& layer) const {
    const auto found = states.find(layer);
    return found == states.end() ? nullptr : found->second.get();
}

State asSortedSet(State facts) {
    if (!std::ranges::is_sorted(facts)) {
        std::ranges::sort(facts);
    }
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
    std::vector<std::string> entities;
    std::unordered_set<std::string_view> seen;
    for (const Step& step : transcript.steps) {
        const State* state = step.state(layer);
        for (const Fact& fact : state != nullptr ? std::span(*state) : std::span<const Fact>()) {
            if (seen.insert(fact.entity).second) {
                entities.push_back(fact.entity);
            }
        }
    }
    return entities;
}

State factsAbout(const State& state, const std::string& entity) {
    State facts;
    std::ranges::copy_if(state, std::back_inserter(facts), [&](const Fact& fact) { return fact.entity == entity; });
    return asSortedSet(std::move(facts));
}

FactsByEntity::FactsByEntity(const State& state) {
    for (Fact& fact : asSortedSet(state)) {
        State& facts = facts_[fact.entity];
        facts.push_back(std::move(fact));
    }
}

const State& FactsByEntity::of(const std::string& entity) const {
    const auto found = facts_.find(entity);
    return found == facts_.end() ? none_ : found->second;
}

} // namespace statelens
