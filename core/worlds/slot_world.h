#pragma once

#include "worlds/world.h"

namespace statelens {

/// SCONE's Scene and Tangrams: a row of positions, each empty or holding one of a few things.
class SlotWorld final : public World {
public:
    static SlotWorld scene();
    static SlotWorld tangrams();

    std::vector<std::size_t> contextSteps(const Transcript& transcript) const override;
    std::string textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const override;

    std::vector<std::string> statePhrases(const State& state) const override;
    std::string phraseDelimiter() const override { return ","; }
    ParsedState parseState(std::string_view text) const override;
    State canonical(const State& state) const override;
    void checkState(const State& state) const override;
    bool isEmpty(const State& entityFacts) const override;
    const std::vector<EntityCandidates>& stateCandidates() const override { return candidates_; }

    /// `position` counts from 0.
    static Fact factOf(std::size_t position, std::string contents);

private:
    SlotWorld(std::string name, std::size_t positions, const std::vector<std::string>& contents);

    std::vector<EntityCandidates> candidates_;
    std::map<Fact, std::pair<std::size_t, std::string>> wordings_; ///< with the position
    std::map<std::string, Fact, std::less<>> facts_;               ///< by phrase
};

} // namespace statelens
