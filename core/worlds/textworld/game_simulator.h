#pragma once

#include "worlds/simulator.h"

namespace statelens::textworld {

/// Judges commands by the engine's rules, and responses by what the game recorded.
class GameSimulator final : public Simulator {
public:
    std::string layer() const override;
    int version() const override { return 2; }
    bool canJudge(const Transcript& transcript, std::size_t step) const override;
    Judgement judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                    Strictness strictness) const override;
    std::vector<std::string> validSentences(const Transcript& transcript, std::size_t step) const override;
    std::vector<std::string> invalidSentences(const Transcript& transcript, std::size_t step) const override;
    std::vector<std::string> faultKinds() const override;
    std::vector<ReplayDoubt> replay(Transcript& transcript, std::size_t first) const override;
};

} // namespace statelens::textworld
