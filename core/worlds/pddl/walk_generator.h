#pragma once

#include "worlds/generation.h"
#include "worlds/pddl/interpreter.h"

namespace statelens::pddl {

/// Makes transcripts by random walks from the problems. The rules must outlive it.
class WalkGenerator final : public Generator {
public:
    WalkGenerator(const Rules& rules, const std::vector<Problem>& problems);

    std::size_t usualLength() const override { return 8; }
    Transcript generate(Random& random, const TranscriptShape& shape) const override;

private:
    struct Start {
        std::string problem;
        State background;
        Situation situation;
    };

    Start startOf(const Problem& problem) const;
    std::string openingOf(const State& state) const;
    /// Nothing if no action is possible.
    std::optional<Outcome> drawMove(const Situation& situation, Random& random) const;
    /// A sentence for the move, and what the judge makes of that sentence.
    std::pair<std::string, Change> tell(const Situation& situation, const Outcome& drawn, Random& random) const;

    const Rules& rules_;
    std::vector<Start> starts_;
};

} // namespace statelens::pddl
