#pragma once

#include "models/model.h"

namespace statelens {

struct LayerCounts {
    std::size_t encoder = 0; ///< 0 in a decoder-only model
    std::size_t decoder = 0;
    std::size_t encoderHeads = 0;
    std::size_t decoderHeads = 0;
    std::size_t width = 0;

    /// Of the stack that reads the context.
    std::size_t reader() const { return encoder > 0 ? encoder : decoder; }
};

LayerCounts layerCountsOf(const Model& model);

} // namespace statelens
