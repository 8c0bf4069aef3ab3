#pragma once

#include "worlds/pddl/interpreter.h"
#include "worlds/world.h"

namespace statelens::pddl {

/// Makes transcripts by random walks from the problems. The rules and the world must outlive it.
class WalkGenerator final : public Generator {
public:
    WalkGenerator(const Rules& rules, const World& world, const std::vector<Problem>& problems);

    std::size_t usualLength() const override { return 8; }
    Transcript generate(Random& random, const TranscriptShape& shape) const override;

private:
    struct Start {
        std::string problem;
        State background;
        Situation situation;
    };

    Start startOf(const Problem& problem) const;
    /// Nothing if no action is possible.
    std::optional<Outcome> drawMove(const Situation& situation, Random& random) const;
    /// A sentence for the move, and what the judge makes of that sentence.
    std::pair<std::string, Change> tell(const Situation& situation, const Outcome& drawn, Random& random) const;

    const Rules& rules_;
    const World& world_;
    std::vector<Start> starts_;
};

} // namespace statelens::pddl
