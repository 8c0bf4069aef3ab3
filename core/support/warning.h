#pragma once

#include "support/json.h"
#include "support/task.h"

namespace statelens {

/// A reason to doubt a figure. It is stored and shown with that figure.
struct Warning {
    std::string kind; ///< for programs, such as "seen_in_training"; docs/warnings.md lists them
    std::size_t count = 0;
    std::string message; ///< a whole sentence, with the count in it
    std::string remedy;
    std::vector<std::string> cases; ///< one line for each of the first that were counted; may be empty

    bool operator==(const Warning&) const = default;
};

using Warnings = std::vector<Warning>;

/// Leaves out a warning whose count is 0, or that is there already.
void addWarning(Warnings& warnings, Warning warning);
void addWarnings(Warnings& warnings, const Warnings& more);

/// The message and then the remedy.
std::string describe(const Warning& warning);
std::string describe(const Warnings& warnings, std::string_view separator);
/// "seen in training (20); cut states (3)", for a narrow column.
std::string labelsOf(const Warnings& warnings);
/// Each warning's cases, or its message where it has none.
std::vector<std::string> linesOf(const Warnings& warnings);
/// Gives each as a notice.
void announce(const Warnings& warnings, const Task& task);

Json toJson(const Warnings& warnings);
/// Of an object's "warnings", which may be absent. Format 1 stored a reader's warnings as plain lines.
Warnings warningsIn(const Json& object);

} // namespace statelens
