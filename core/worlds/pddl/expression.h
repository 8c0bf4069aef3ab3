#pragma once

#include "support/error.h"
#include "worlds/world_files.h"

namespace statelens::pddl {

inline constexpr std::size_t maxNesting = 100;

/// A word or a list in brackets.
struct Expression {
    std::size_t line = 0;
    std::string spelling; ///< of a word; empty for a list
    std::string word;     ///< the same in lower case, since PDDL ignores case
    std::vector<Expression> items;

    bool isList() const { return word.empty(); }
    /// The word that a list starts with, or nothing.
    std::string_view head() const { return items.empty() ? std::string_view() : items.front().word; }
};

/// A fault at a line of a file whose name the thrower does not know.
class FaultAtLine : public Error {
public:
    FaultAtLine(const Expression& place, const std::string& cause) : Error(cause), line(place.line) {}

    std::size_t line;
};

/// The file's (define …). A fault is a FileError with its line.
Expression readDefinition(const WorldFile& file);

} // namespace statelens::pddl
