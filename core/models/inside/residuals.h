#pragma once

#include "models/inside/vectors.h"
#include "models/model.h"

// Ways to read and to move the residual stream. It is given by depth: 0 is the embeddings, and n the output of the nth
// layer.

namespace statelens {

/// Tokens of a context, whose vectors are averaged. In a decoder-only model the context's last token is not among them.
struct Spot {
    std::size_t context = 0;
    std::vector<std::int64_t> places;
};

/// Tokens that a decoder is given after a context. The vector is that of the last.
struct Asking {
    std::size_t context = 0;
    TokenIds question;
};

struct Residuals {
    std::vector<Vectors> ofSpots;   ///< by depth in the stack that reads, with a vector for each spot
    std::vector<Vectors> ofAskings; ///< by depth in the decoder; empty if nothing was asked
};

/// In one pass over the sources, and one over the questions.
Residuals captureResiduals(const Model& model, std::span<const TokenIds> sources, std::span<const Spot> spots,
                           std::span<const Asking> askings, const DecodingOptions& options);

/// A vector that is added to the residual stream while a context is read.
struct Nudge {
    std::size_t depth = 0;
    std::vector<std::int64_t> places;
    std::vector<float> vector;
};

Contexts readNudged(const Model& model, const TokenIds& source, const Nudge& nudge, const std::stop_token& stop);

/// By depth in the decoder, each candidate's summed log-probability if the decoder ended there. The last depth gives
/// what Model::score() does.
std::vector<std::vector<double>> scoreByDepth(const Model& model, const Contexts& contexts, const CandidateSet& set,
                                              const DecodingOptions& options);

} // namespace statelens
