#pragma once

#include "worlds/world.h"

namespace statelens {

/// A run of the first edition writes "the number of legs of dog is 4", which parses as a fact about "legs of dog".
/// This finds out what such words mean from the annotations of the transcripts that they are about, whether or not
/// the fact holds at that step. For a later edition it changes nothing.
class FactReader {
public:
    FactReader(std::span<const Transcript> transcripts, Edition edition);

    Fact meaningOf(const Fact& parsed) const;
    /// Canonical, if `parsed` is.
    State meaningOf(State parsed) const;

private:
    std::map<Fact, Fact> meanings_;
    /// For a value that no annotation has: the entity and attribute that are meant, by those that were parsed.
    std::map<Fact, Fact> subjects_;
};

} // namespace statelens
