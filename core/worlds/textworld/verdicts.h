#pragma once

#include "worlds/world.h"

namespace statelens::textworld {

/// Plays the command out on the full state. Without one, it looks for it among the step's valid sentences.
Judgement judgeCommand(const Transcript& transcript, std::size_t step, std::string_view sentence,
                       Strictness strictness);

/// The full state after a line of commands, of which the engine carries out those that it admits.
State stateAfterLine(const Transcript& transcript, std::size_t step, std::string_view line);

/// Compares the sentence with the game's response to the command at `step`.
Judgement judgeResponse(const Transcript& transcript, std::size_t step, std::string_view sentence,
                        Strictness strictness);

} // namespace statelens::textworld
