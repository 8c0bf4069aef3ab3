#pragma once

namespace statelens {

/// A place in each layer at which a pass can be watched or changed. In a decoder that reads an encoder, Attention and
/// Head mean the attention to the encoder, since that is where the text comes in.
enum class Site {
    Residual,  ///< the layer's input; one past the last layer, it is that layer's output
    Attention, ///< what the attention block adds to the residual stream
    Mlp,       ///< what the feed-forward block adds
    Head       ///< the heads' outputs side by side, before the projection that mixes them
};

} // namespace statelens
