#pragma once

// Alchemy's simulator, generator and augmenter, as a World holds them. The parser must outlive them.

#include "worlds/alchemy/language/parser.h"
#include "worlds/world.h"

namespace statelens::alchemy {

class AlchemySimulator final : public Simulator {
public:
    explicit AlchemySimulator(const Parser& parser) : parser_(parser) {}

    int version() const override { return 2; }
    bool canJudge(const Transcript& /*transcript*/, std::size_t /*step*/) const override { return true; }
    Judgement judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                    Strictness strictness) const override;
    std::vector<std::string> validSentences(const Transcript& transcript, std::size_t step) const override;
    std::vector<std::string> faultKinds() const override;
    std::vector<ReplayDoubt> replay(Transcript& transcript, std::size_t first) const override;

private:
    const Parser& parser_;
};

class AlchemyGenerator final : public Generator {
public:
    std::size_t usualLength() const override { return 5; }
    Transcript generate(Random& random, const TranscriptShape& shape) const override;
};

class AlchemyAugmenter final : public Augmenter {
public:
    explicit AlchemyAugmenter(const Parser& parser) : parser_(parser) {}

    Transcript vary(const Transcript& transcript, Random& random) const override;
    bool canRecombine() const override { return true; }
    Recombiner recombiner(const Corpus& corpus, std::span<const Example> contexts) const override;

private:
    const Parser& parser_;
};

} // namespace statelens::alchemy
