#pragma once

#include "worlds/world.h"

#include <map>

namespace statelens {

/// Follows the gold states of one transcript after another, and counts how often each entity's has changed.
class ChangeCounter {
public:
    /// The steps of one transcript must come in their order.
    void advance(const World& world, const Transcript& transcript, std::size_t step, const std::string& layer);

    /// The last one, canonical.
    const State& gold() const { return gold_; }
    std::size_t changesOf(const std::string& entity) const { return entities_.at(entity).second; }

private:
    void take(State state);

    const Transcript* transcript_ = nullptr;
    std::size_t nextStep_ = 0;
    State gold_;
    std::map<std::string, std::pair<State, std::size_t>> entities_;
};

} // namespace statelens
