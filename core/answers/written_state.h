#pragma once

#include "answers/matching.h"

namespace statelens {

/// How an answer words a state without facts.
inline const std::string noFacts = "none";

struct WrittenPhrase {
    std::string text;
    std::optional<Fact> fact; ///< absent if it cannot be read
};

/// A state in words, read phrase by phrase.
struct WrittenState {
    std::string text;
    ParsedState parsed;
    std::vector<WrittenPhrase> phrases; ///< in their order, and without blank ones
};

/// Loose reading also takes phrases on lines or in running text, list marks, emphasis, and other case, spacing and
/// first articles.
WrittenState readWrittenState(const World& world, std::string text, Matching matching);
/// The same for the answer to a question, in which a blank says nothing and "none" says that no fact holds.
WrittenState readAnswer(const World& world, std::string text, Matching matching);

} // namespace statelens
