#pragma once

#include "training/token_codec.h"
#include "worlds/world.h"

namespace statelens {

/// The places of the source that stand for an entity, in order; none if it is not mentioned. Where the domain lists
/// its states, they are the phrase in which the opening describes it, and elsewhere each mention of its name.
std::vector<std::int64_t> mentionTokens(const World& world, const Tokenizer& tokenizer, const std::string& entity,
                                        const TokenIds& source);
/// The places of the last mention of the entity's name; none if there is none. Where that is the opening's phrase
/// above, they are that phrase's.
std::vector<std::int64_t> lastMentionTokens(const World& world, const Tokenizer& tokenizer, const std::string& entity,
                                            const TokenIds& source);
/// The first place from `begin` on whose token has one of these characters, or else the source's size.
std::int64_t nextTokenWith(std::string_view characters, std::int64_t begin, const TokenIds& source,
                           const Tokenizer& tokenizer);

} // namespace statelens
