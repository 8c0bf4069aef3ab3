#pragma once

#include "worlds/alchemy/language/parser.h"
#include "worlds/alchemy/references.h"
#include "worlds/world.h"

namespace statelens::alchemy {

/// The bench after a step, and what led to it. Steps without a gold state are replayed from their text. Nothing if
/// that fails. It reads no later step.
/// Its history goes back to the last gold state that is at least `remembered` steps old.
std::optional<Scene> sceneAfter(const Transcript& transcript, std::size_t step, const Parser& parser,
                                std::size_t remembered = 30);

Judgement judgeSentence(const Transcript& transcript, std::size_t step, std::string_view sentence,
                        const Parser& parser);

} // namespace statelens::alchemy
