#pragma once

#include "models/network/reading.h"

namespace statelens {

/// A frozen encoder's results. Once full it keeps what it has: epochs visit every source equally often, so evicting
/// gains nothing.
class EncodingCache {
public:
    EncodingCache(const Network& network, std::uint64_t maxBytes) : network_(network), bytesLeft_(maxBytes) {}

    Contexts::Data encode(std::span<const TokenIds> sources, std::stop_token stop);
    /// Frees the memory for good. False if there was none to free.
    bool abandon();

private:
    const Network& network_;
    std::uint64_t bytesLeft_;
    std::map<TokenIds, at::Tensor> encodings_;
};

} // namespace statelens
