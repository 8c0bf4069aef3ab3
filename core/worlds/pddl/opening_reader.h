#pragma once

#include "worlds/pddl/situation.h"

namespace statelens::pddl {

struct OpeningText {
    State facts;
    std::string firstUnread; ///< empty if all of the text is facts
};

/// Reads facts in any of the predicates' wordings, with punctuation or "and" between them. Names that the background or
/// the wording has are preferred, and any other short one makes a new object.
OpeningText readOpeningText(const Rules& rules, const State& background, std::string_view text);

} // namespace statelens::pddl
