#include "analysis/fact_edits.h"

#include <algorithm>

namespace statelens {

FactSubject::FactSubject(const World& world, const std::string& entity, const std::string& attribute, Matching matching)
    : world_(world), matching_(matching), entity_(matchedForm(entity, matching)),
      attribute_(matchedForm(attribute, matching)) {}

bool FactSubject::concerns(const Fact& fact) const {
    const auto isIt = [&](const Fact& one) {
        return matchedForm(one.entity, matching_) == entity_ && matchedForm(one.attribute, matching_) == attribute_;
    };
    // The window shows facts in canonical form, which a world may spell otherwise.
    return isIt(fact) || std::ranges::any_of(world_.canonical({fact}), isIt);
}

State FactSubject::factsIn(const State& state) const {
    State facts;
    std::ranges::copy_if(state, std::back_inserter(facts), [&](const Fact& fact) { return concerns(fact); });
    return asSortedSet(std::move(facts));
}

State FactSubject::replacedIn(State state, const State& facts) const {
    std::erase_if(state, [&](const Fact& fact) { return concerns(fact); });
    state.insert(state.end(), facts.begin(), facts.end());
    return asSortedSet(std::move(state));
}

LayerStates carriedForward(const FactSubject& subject, const LayerStates& own, const LayerStates& reference,
                           const Example& from, std::size_t stepCount) {
    LayerStates changed;
    const State* source = stateIn(own, from);
    if (source == nullptr) {
        return changed;
    }
    const State carried = subject.factsIn(*source);
    std::optional<State> unchanged; // What the reference says for as long as nothing happens to the subject.
    for (Example at = from; at.step < stepCount; ++at.step) {
        const State* given = stateIn(reference, at);
        if (given != nullptr && unchanged && *unchanged != subject.factsIn(*given)) {
            break;
        }
        if (given != nullptr) {
            unchanged = subject.factsIn(*given);
        }
        const State* start = own.contains(at) ? stateIn(own, at) : given;
        if (start != nullptr && subject.factsIn(*start) != carried) {
            changed[at] = subject.replacedIn(*start, carried);
        }
    }
    return changed;
}

} // namespace statelens
