#pragma once

#include "training/method.h"
#include "training/token_codec.h"
#include "worlds/world.h"

namespace statelens {

std::string stateText(const World& world, const State& state);

/// The earliest step that a model of `maxLength` tokens can see any of in the context that ends at `step`. Going back
/// no further keeps the cost of an example from growing with its transcript.
std::size_t firstVisibleStep(const Transcript& transcript, std::size_t step, std::size_t maxLength);
/// The context from that step on. The codec makes the same source of it as of the whole context.
std::string visibleContext(const World& world, const Transcript& transcript, std::size_t step, const TokenCodec& codec);

/// The text that a model of this kind reads at a step. `state` matters only to the kinds that read one.
std::string sourceText(SourceKind kind, const World& world, const Transcript& transcript, std::size_t step,
                       const State& state, const TokenCodec& codec);
/// The state comes last, since a source that is too long keeps its end.
std::string contextAndState(const std::string& context, const std::string& stateInWords);

} // namespace statelens
