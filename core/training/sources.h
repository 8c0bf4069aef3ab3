#pragma once

#include "training/method.h"
#include "worlds/world.h"

namespace statelens {

std::string stateText(const World& world, const State& state);

/// The text that a model of this kind reads at a step. `state` matters only to the kinds that read one.
std::string sourceText(SourceKind kind, const World& world, const Transcript& transcript, std::size_t step,
                       const State& state);
/// The state comes last, since a source that is too long keeps its end.
std::string contextAndState(const World& world, const Transcript& transcript, std::size_t step,
                            const std::string& stateInWords);

} // namespace statelens
