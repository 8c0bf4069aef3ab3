#pragma once

#include "worlds/alchemy/language/instruction.h"
#include "worlds/alchemy/simulator.h"

namespace statelens::alchemy {

/// What an instruction's words can refer to.
struct Scene {
    Bench bench;
    /// The action of each earlier instruction, oldest first, where it is known.
    std::vector<std::optional<Action>> history;
    std::size_t forgotten = 0; ///< the steps before the history's first

    std::size_t lastStep() const { return forgotten + history.size(); }
    /// Steps count from 1.
    std::optional<Action> actionAt(std::size_t step) const {
        return step > forgotten && step <= lastStep() ? history[step - forgotten - 1] : std::nullopt;
    }
};

struct Referents {
    std::vector<std::size_t> positions; ///< the likeliest first
    std::string obstacle;               ///< why there are none
    /// Those that fit the words best, where several fit equally well. Otherwise the first position is the clear choice.
    std::vector<std::size_t> tied;

    /// The beakers between which the words do not choose: the tied ones, or else the clear choice.
    std::vector<std::size_t> best() const;
};

/// The beakers that the words can mean. People leave much open, so there can be several. The target
/// of a pour is resolved knowing its source.
Referents resolve(const Reference& reference, const Scene& scene, std::optional<std::size_t> source = std::nullopt);

} // namespace statelens::alchemy
