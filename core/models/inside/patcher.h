#pragma once

#include "models/model.h"
#include "models/site.h"

namespace statelens {

/// Two contexts of equal length, and two different ways to go on from them.
struct TokenPair {
    TokenIds clean;
    TokenIds corrupted;
    TokenIds question; ///< it follows either context, and is taken as given
    TokenIds answer;
    TokenIds foil;
    DecoderRole decoder = DecoderRole::Main;
};

/// Activations of the clean pass that are put into the corrupted one together.
///
/// Layers are counted through the encoder, if there is one, and then the decoder. Positions are counted through the
/// context, then the token that an encoder's decoder starts with, and then the question.
struct Patch {
    std::size_t layer = 0;
    std::int64_t begin = 0;
    std::int64_t end = 0;  ///< one past the last position; those that the layer does not have are passed over
    std::int64_t head = 0; ///< at Site::Head
};

/// Measures log p(answer) − log p(foil) under patches. It makes the two passes once, and then computes for each patch
/// only what lies above it and can see it. The model must outlive it.
class Patcher {
public:
    Patcher(const Model& model, const TokenPair& pair, Site site, const Task& task);
    ~Patcher();
    Patcher(const Patcher&) = delete;
    Patcher& operator=(const Patcher&) = delete;

    double clean() const;
    double corrupted() const;
    /// How many positions there are.
    std::int64_t length() const;
    /// The difference with each of the patches alone.
    std::vector<double> patched(std::span<const Patch> patches, const Task& task) const;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

} // namespace statelens
