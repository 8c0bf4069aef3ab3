#pragma once

#include "worlds/alchemy/beakers.h"

#include <string>

namespace statelens::alchemy {

enum class ActionKind : std::uint8_t { Drain, Pour, Mix };

struct Action {
    ActionKind kind = ActionKind::Drain;
    std::size_t source = 0; ///< the beaker that is drained, poured from or mixed
    std::size_t target = 0; ///< where a pour goes; otherwise the source again
    std::size_t units = 0;  ///< how many leave the source; none in a mix

    bool operator==(const Action&) const = default;
};

/// Why the action is impossible, if it is.
std::optional<std::string> obstacleTo(const Action& action, const Bench& bench);
/// Carries out a possible action.
Bench after(const Action& action, Bench bench);

/// Every drain, every pour of a whole beaker and every mix that is possible.
std::vector<Action> possibleActions(const Bench& bench);
/// The action that leads from one bench to the other, if one does.
std::optional<Action> actionBetween(const Bench& before, const Bench& next);

} // namespace statelens::alchemy
