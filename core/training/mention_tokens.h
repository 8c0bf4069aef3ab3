#pragma once

#include "training/token_codec.h"
#include "worlds/world.h"

namespace statelens {

/// The places of the source that stand for an entity, in order; none if it is not mentioned. Where the domain lists
/// its states, they are the phrase in which the opening describes it, and elsewhere each mention of its name.
std::vector<std::int64_t> mentionTokens(const World& world, const Tokenizer& tokenizer, const std::string& entity,
                                        const TokenIds& source);

} // namespace statelens
