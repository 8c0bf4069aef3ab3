#pragma once

#include "worlds/textworld/commands.h"
#include "worlds/textworld/scene.h"

namespace statelens::textworld {

/// Why the engine does not admit a command.
struct Obstacle {
    /// All but the first are things that the player may not know.
    enum class Kind { Plain, Fixed, Locked, NotLocked, WrongKey };
    std::string reason;
    Kind kind = Kind::Plain;
};

/// The command's nouns must be names. Nothing if the engine admits it.
std::optional<Obstacle> obstacleTo(const Scene& scene, const Command& command);

/// The sorted state after an admitted command.
State stateAfter(State state, const Scene& scene, const Command& command);

/// Every well-formed command about these things, as the engine would word it, whether or not it is possible.
std::vector<Command> commandsAbout(const Scene& scene, const std::vector<const Thing*>& things);

} // namespace statelens::textworld
