#pragma once

#include "worlds/pddl/obstacles.h"
#include "worlds/simulator.h"

namespace statelens::pddl {

/// An action with all of its parameters.
struct Move {
    std::size_t action = 0;
    Binding binding;
};

struct Outcome {
    Move move;
    Change change;
};

struct Interpretation {
    Verdict verdict = Verdict::Unreadable;
    std::vector<Outcome> outcomes; ///< of a coherent sentence; they differ in their changes, and a long list is cut
    Obstacle obstacle;             ///< of any other
};

/// Reads the sentence by every wording of every action. It means those of its readings that can be carried out.
Interpretation interpret(const Rules& rules, const Situation& situation, std::string_view sentence);
/// In the action's wording of this number.
std::string sentenceOf(const Rules& rules, const Situation& situation, const Move& move, std::size_t form = 0);

} // namespace statelens::pddl
