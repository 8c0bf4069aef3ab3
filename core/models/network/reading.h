#pragma once

#include "models/network/network.h"
#include "models/network/token_forest.h"

namespace statelens {

struct Contexts::Data {
    /// Where the decoder goes on from a context.
    struct End {
        TokenId token = 0; ///< the first that it is given
        std::int64_t position = 0;
        Forest::Node parent = Forest::noParent;
    };

    std::vector<End> ends;

    /// An encoder's output, with the sources end to end.
    at::Tensor hidden;
    std::vector<std::int64_t> starts; ///< with one more entry for the end
    /// Computed once for each decoder that reads them.
    mutable std::map<DecoderRole, std::vector<at::Tensor>> projected;

    /// A decoder-only model's keys and values, by layer and node. A context's last token is not among them: the decoder
    /// begins with it, so that a state decoder has a say in its first word.
    Forest forest;
    std::vector<at::Tensor> keysAndValues;
    /// The same nodes by their tokens, for a later reading to go on from. Assembled contexts have none.
    TokenForest text;

    /// Where each token of a context stood in the pass that read it. A decoder-only model's last token has no row.
    std::vector<std::int64_t> rowsOf(std::size_t context) const;
    /// Lets `count` more decoder tokens look at an encoded context.
    void addQueries(AttentionPlan& crossPlan, std::size_t context, std::int64_t count) const;
};

/// `earlier` may be null, and must be if there is a tap.
Contexts::Data readContexts(const Network& network, std::span<const TokenIds> sources, const Contexts::Data* earlier,
                            Pass& pass, const Tap& tap = {});
/// As Model::assemble().
Contexts::Data assembleContexts(const Network& network, const Contexts::Data& parts,
                                std::span<const std::vector<TokenChoice>> choices);

struct TokenVectors {
    at::Tensor hidden;
    std::vector<std::vector<std::int64_t>> rows; ///< of each source's tokens
};

/// What the encoder, or a decoder-only model, makes of each token after `layers` of its layers; -1 runs all.
TokenVectors readVectors(const Network& network, std::span<const TokenIds> sources, std::int64_t layers, Pass& pass);

} // namespace statelens
