#pragma once

#include "worlds/alchemy/language/parser.h"
#include "worlds/world.h"

namespace statelens {

/// Seven beakers of coloured chemicals that are drained, poured and mixed (Long, Pasupat and Liang 2016).
class AlchemyWorld final : public World {
public:
    AlchemyWorld();

    std::vector<std::size_t> contextSteps(const Transcript& transcript) const override;
    std::string textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const override;

    std::vector<std::string> statePhrases(const State& state) const override;
    std::string phraseDelimiter() const override { return ","; }
    ParsedState parseState(std::string_view text) const override;
    State canonical(const State& state) const override;
    void checkState(const State& state) const override;
    bool isEmpty(const State& entityFacts) const override;
    const std::vector<EntityCandidates>& stateCandidates() const override { return candidates_; }
    std::vector<TextSpan> mentions(const Transcript& transcript, std::size_t step,
                                   const std::string& entity) const override;

private:
    std::vector<EntityCandidates> candidates_;
    alchemy::Parser parser_;
};

} // namespace statelens
