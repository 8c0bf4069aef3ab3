#pragma once

#include "worlds/world.h"

namespace statelens {

/// Any corpus of facts. It has no simulator, and its states cannot be listed.
class GenericWorld final : public World {
public:
    std::string name() const override { return "generic"; }

    std::vector<std::size_t> contextSteps(const Transcript& transcript) const override;
    std::string contextText(const Transcript& transcript, std::size_t step) const override;

    std::vector<std::string> statePhrases(const State& state) const override;
    std::string phraseDelimiter() const override { return ";"; }
    ParsedState parseState(std::string_view text) const override;
    State canonical(const State& state) const override;
    bool isEmpty(const State& entityFacts) const override { return entityFacts.empty(); }
};

} // namespace statelens
