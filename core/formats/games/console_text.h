#pragma once

#include "corpus/transcript.h"
#include "support/text_file.h"

#include <span>
#include <string_view>

namespace statelens {

/// What a game printed between two commands, as one line: without prompts, status lines, asides, scores or its ending.
std::string cleanResponse(std::span<const std::string_view> lines);

struct ConsoleGame {
    std::string goal;        ///< what stands before the first room
    std::vector<Step> steps; ///< the opening, then each command and its response
};

/// The games of a console log, each up to its ending.
std::vector<ConsoleGame> parseConsole(std::span<const Line> lines);

/// Whether the line holds a prompt and a command.
bool isTypedLine(std::string_view line);

/// A TextWorld transcript with the goal kept beside its steps.
Transcript transcriptOf(std::string id, ConsoleGame game);

} // namespace statelens
