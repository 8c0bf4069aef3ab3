#pragma once

#include "models/network/reading.h"

namespace statelens {

std::vector<TokenIds> generateTokens(const Network& network, const Contexts& contexts,
                                     std::span<const GenerationRequest> requests, const GenerationOptions& generation,
                                     const DecodingOptions& options);

} // namespace statelens
