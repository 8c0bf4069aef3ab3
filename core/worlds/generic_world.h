#pragma once

#include "worlds/world.h"

namespace statelens {

/// Any corpus of facts, worded one by one. Its states cannot be listed.
class GenericWorld : public World {
public:
    GenericWorld(std::string name, Edition edition) : World(std::move(name)), edition_(edition) {}

    std::vector<std::size_t> contextSteps(const Transcript& transcript) const override;
    std::string textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const override;

    std::vector<std::string> statePhrases(const State& state) const override;
    std::string phraseDelimiter() const override { return ";"; }
    ParsedState parseState(std::string_view text) const override;
    State canonical(const State& state) const override;
    bool isEmpty(const State& entityFacts) const override { return entityFacts.empty(); }

protected:
    /// "the ATTRIBUTE of ENTITY is VALUE", unless a domain words it otherwise.
    virtual std::string phraseOf(const Fact& fact) const;
    /// The phrase has no outer blanks.
    virtual std::optional<Fact> parsePhrase(std::string_view phrase) const;

    /// The plain phrase if that reads back as the same fact, and otherwise the quoted one.
    std::string safePhraseOf(const Fact& fact) const;

private:
    Edition edition_;
};

} // namespace statelens
