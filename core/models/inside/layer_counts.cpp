#include "models/inside/layer_counts.h"

#include "models/network/network.h"

namespace statelens {

LayerCounts layerCountsOf(const Model& model) {
    const Stack& encoder = model.network().encoder();
    const Stack& decoder = model.network().decoder(DecoderRole::Main);
    return {encoder.layers.size(), decoder.layers.size(), static_cast<std::size_t>(encoder.heads),
            static_cast<std::size_t>(decoder.heads), static_cast<std::size_t>(decoder.tokenTable->value.size(1))};
}

} // namespace statelens
