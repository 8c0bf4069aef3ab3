#pragma once

#include "formats/reading.h"

namespace statelens {

/// The lines, where those that have a prompt's mark only because Markdown quotes a response have lost it.
std::vector<Line> withoutQuotedResponses(std::span<const Line> lines);

enum class LogLikeness { None, Some, Clear };
/// How much the lines that start with ">" look like a player's commands, and not like quotations in a story.
LogLikeness logLikenessOf(std::span<const Line> lines);

/// Cuts a log where an episode follows another without an ending between them, and notes where it has to guess.
std::vector<std::span<const Line>> episodesOf(std::span<const Line> lines, const SourceFile& file, Reading& reading);

} // namespace statelens
