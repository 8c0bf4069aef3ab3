#pragma once

#include "analysis/layer_states.h"
#include "answers/matching.h"

namespace statelens {

/// One attribute of one entity, which is what a correction changes.
class FactSubject {
public:
    /// The world must outlive it.
    FactSubject(const World& world, const std::string& entity, const std::string& attribute, Matching matching);

    /// As the state spells them.
    State factsIn(const State& state) const;
    /// The state with these facts in place of those that it has on the subject. Every other fact stays.
    State replacedIn(State state, const State& facts) const;

private:
    bool concerns(const Fact& fact) const;

    const World& world_;
    Matching matching_;
    std::string entity_;
    std::string attribute_;
};

/// The new states of the steps after `from`, when what `own` says of the subject there is carried forward. It goes on
/// until the reference next changes the subject. A step that only the reference annotates starts from its state, and
/// one that neither does is passed over.
LayerStates carriedForward(const FactSubject& subject, const LayerStates& own, const LayerStates& reference,
                           const Example& from, std::size_t stepCount);

} // namespace statelens
