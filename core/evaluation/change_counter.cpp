#include "evaluation/change_counter.h"

#include <utility>

namespace statelens {

void ChangeCounter::advance(const World& world, const Transcript& transcript, std::size_t step,
                            const std::string& layer) {
    if (transcript_ != &transcript) {
        *this = {};
        transcript_ = &transcript;
    }
    for (; nextStep_ <= step; ++nextStep_) {
        if (const State* state = transcript.steps[nextStep_].state(layer)) {
            take(world.canonical(*state));
        }
    }
}

void ChangeCounter::take(State state) {
    gold_ = std::move(state);
    // An entity that a state leaves out, as a game's does with other rooms, has not changed by that.
    for (const FactsByEntity byEntity(gold_); const auto& [entity, facts] : byEntity.all()) {
        auto& [last, changes] = entities_.try_emplace(entity, facts, 0).first->second;
        changes += std::exchange(last, facts) != facts ? 1 : 0;
    }
}

} // namespace statelens
