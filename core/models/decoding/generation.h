#pragma once

#include "models/network/network.h"

namespace statelens {

std::vector<TokenIds> generateTokens(const Network& network, const Encodings& encodings,
                                     std::span<const GenerationRequest> requests, const GenerationOptions& generation,
                                     const DecodingOptions& options);

} // namespace statelens
