#pragma once

#include "formats/reading.h"

#include <span>
#include <string_view>

namespace statelens {

/// What becomes of a line in parentheses.
enum class Asides {
    DropAll,      ///< TextWorld prints only what its parser has assumed so, as in "(with the old key)".
    KeepSentences ///< Other games answer that way too, as in "(That word means nothing to me.)".
};

/// What a game printed between two commands, as one line: without prompts, status lines, asides, scores or its ending.
std::string cleanResponse(std::span<const std::string_view> lines, Asides asides = Asides::DropAll);

struct ConsoleGame {
    std::string goal;        ///< what stands before the first room
    std::vector<Step> steps; ///< the opening, then each command and its response
};

/// Removes a game from the lines, through its ending.
ConsoleGame takeGame(std::span<const Line>& lines, Asides asides);

/// Whether the line holds a prompt and a command.
bool isTypedLine(std::string_view line);
/// As in "*** The End ***".
bool isEnding(std::string_view line);
/// A room's header, or a list of commands.
bool isTextWorldMark(std::string_view line);
/// What every game prints after its ending, such as the score and the offer to restart.
bool isAftermath(std::string_view line);
/// Counts those lines that are more than that.
void noteLinesAfterEnding(const SourceFile& file, std::span<const Line> lines, Reading& reading);

/// A TextWorld transcript with the goal kept beside its steps.
Transcript transcriptOf(std::string id, ConsoleGame game);

} // namespace statelens
