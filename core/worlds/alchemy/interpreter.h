#pragma once

#include "worlds/alchemy/references.h"

namespace statelens::alchemy {

struct Interpretation {
    std::optional<Action> action;
    std::string obstacle;   ///< why there is none
    std::size_t rivals = 0; ///< other possible actions that the words can mean
};

/// The likeliest possible action that a clause can mean. Its verb must not be Verb::Repeat.
Interpretation interpret(const Clause& clause, const Scene& scene);

/// The likeliest reading of a clause, followed by those that fit its words as well, which may repeat it. An impossible
/// reading has no action. The verb must not be Verb::Repeat.
std::vector<std::optional<Action>> openReadings(const Clause& clause, const Scene& scene);

/// Fills in what "do the same for the red one" leaves out. `original` is how the previous action was worded.
Clause completed(Clause repetition, const Clause& original, const Action& previous);

} // namespace statelens::alchemy
