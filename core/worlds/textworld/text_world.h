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

    bool canJudge(const Transcript& transcript, std::size_t step) const override;
    int judgeVersion() const override { return 2; }
    std::string simulatedLayer() const override;
    Judgement judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                    Strictness strictness) const override;
    std::vector<std::string> validSentences(const Transcript& transcript, std::size_t step) const override;
    std::vector<std::string> invalidSentences(const Transcript& transcript, std::size_t step) const override;

    std::vector<FaultKind> faultKinds() const override;
    void replay(Transcript& transcript, std::size_t first) const override;
    Transcript vary(const Transcript& transcript, Random& random) const override;

protected:
    std::string phraseOf(const Fact& fact) const override;
    std::optional<Fact> parsePhrase(std::string_view phrase) const override;
};

} // namespace statelens
