#pragma once

#include "worlds/generic_world.h"

namespace statelens {

/// Text games of the TextWorld engine (Côté et al. 2018). Commands and responses are separate steps.
class TextWorld final : public GenericWorld {
public:
    explicit TextWorld(Edition edition);

    std::vector<std::string> statePhrases(const State& state) const override;
    std::vector<std::string> mainLayers() const override;
    bool isImplied(const std::string& entity) const override;
    SentenceKind kindAfter(const Transcript& transcript, std::size_t step) const override;
    std::size_t longestSentence() const override { return 320; }

protected:
    std::string phraseOf(const Fact& fact) const override;
    std::optional<Fact> parsePhrase(std::string_view phrase) const override;
};

} // namespace statelens
