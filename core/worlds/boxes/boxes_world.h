#pragma once

#include "worlds/generic_world.h"

namespace statelens::boxes {

/// Numbered boxes whose things are moved, removed and put in (Kim and Schuster 2023). A box has one fact.
class BoxesWorld final : public GenericWorld {
public:
    BoxesWorld();

    State canonical(const State& state) const override;
    void checkState(const State& state) const override;
    bool isEmpty(const State& entityFacts) const override;
    /// Their baseline draws none to three times, with replacement, from the things in the clauses that name the box.
    std::optional<double> chanceOfGuessing(const Transcript& transcript, std::size_t step,
                                           const State& entityFacts) const override;

protected:
    std::string phraseOf(const Fact& fact) const override;
    std::optional<Fact> parsePhrase(std::string_view phrase) const override;
};

} // namespace statelens::boxes
