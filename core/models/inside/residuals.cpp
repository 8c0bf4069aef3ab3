#include "models/inside/residuals.h"

#include "models/decoding/tree_decoder.h"

namespace statelens {
namespace {

Vectors toHost(const at::Tensor& rows) {
    const at::Tensor host = rows.to(at::kFloat).cpu().contiguous();
    const auto* first = host.const_data_ptr<float>();
    return {static_cast<std::size_t>(host.size(1)), {first, first + host.numel()}};
}

std::vector<Vectors> meansOfSpots(const std::vector<at::Tensor>& byDepth, const Contexts::Data& contexts,
                                  std::span<const Spot> spots, const Pass& pass) {
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> owners;
    std::vector<float> shares;
    for (std::int64_t index = 0; index < std::ssize(spots); ++index) {
        const std::vector<std::int64_t> ofContext = contexts.rowsOf(spots[index].context);
        for (const std::int64_t place : spots[index].places) {
            rows.push_back(ofContext.at(place));
            owners.push_back(index);
            shares.push_back(1.0F / static_cast<float>(spots[index].places.size()));
        }
    }
    std::vector<Vectors> means;
    for (const at::Tensor& stream : byDepth) {
        const at::Tensor parts =
            stream.index_select(0, pass.tensor(rows)).to(at::kFloat) * pass.tensor(shares).unsqueeze(1);
        at::Tensor sums = at::zeros({std::ssize(spots), stream.size(1)}, parts.options());
        means.push_back(toHost(sums.index_add_(0, pass.tensor(owners), parts)));
    }
    return means;
}

/// Adds a node to a decoder only if its parent has none with that token yet. The decoder's whole tree is computed in
/// one go, so it is made without a number of nodes, and its cache gets just the room that it needs.
class SharedNodes {
public:
    explicit SharedNodes(TreeDecoder& decoder) : decoder_(decoder) {}

    TreeDecoder::Node childOf(TreeDecoder::Node parent, TokenId token) {
        const auto [child, isNew] = children_.try_emplace({parent, token});
        if (isNew) {
            child->second = decoder_.add(parent, token);
        }
        return child->second;
    }

private:
    TreeDecoder& decoder_;
    std::map<std::pair<TreeDecoder::Node, TokenId>, TreeDecoder::Node> children_;
};

std::vector<Vectors> vectorsOfAskings(const Network& network, const Contexts& contexts, std::span<const Asking> askings,
                                      const DecodingOptions& options) {
    TreeDecoder decoder(network, contexts, options, 0, false);
    std::map<std::size_t, TreeDecoder::Node> roots;
    SharedNodes nodes(decoder);
    std::vector<TreeDecoder::Node> ends;
    for (const Asking& asking : askings) {
        if (!roots.contains(asking.context)) {
            roots[asking.context] = decoder.start(asking.context, {});
        }
        TreeDecoder::Node node = roots[asking.context];
        for (const TokenId token : asking.question) {
            node = nodes.childOf(node, token);
        }
        ends.push_back(node);
    }
    std::vector<Vectors> vectors;
    for (const at::Tensor& stream : decoder.computeByLayer(ends)) {
        vectors.push_back(toHost(stream));
    }
    return vectors;
}

/// The tokens of a set's candidates, each with the node that it follows. Candidates that begin alike share nodes.
struct CandidateTokens {
    std::vector<TreeDecoder::Node> nodes;  ///< each once
    std::vector<std::int64_t> nodeOfToken; ///< as a place in `nodes`
    std::vector<std::int64_t> tokens;
    std::vector<std::size_t> candidateOfToken;
};

CandidateTokens plantCandidates(TreeDecoder& decoder, const CandidateSet& set) {
    CandidateTokens planted{.nodes = {decoder.start(set.context, set.prefix)}};
    const TreeDecoder::Node root = planted.nodes.front();
    SharedNodes nodes(decoder);
    for (std::size_t candidate = 0; candidate < set.candidates.size(); ++candidate) {
        const TokenIds& tokens = set.candidates[candidate];
        TreeDecoder::Node node = root;
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            node = index == 0 ? root : nodes.childOf(node, tokens[index - 1]);
            if (node > planted.nodes.back()) {
                planted.nodes.push_back(node);
            }
            planted.nodeOfToken.push_back(node - root);
            planted.tokens.push_back(tokens[index]);
            planted.candidateOfToken.push_back(candidate);
        }
    }
    return planted;
}

std::vector<double> sumsOf(const CandidateTokens& planted, std::size_t candidates, const TreeDecoder& decoder,
                           const at::Tensor& hidden) {
    std::vector<double> sums(candidates);
    decoder.forEachChunkOfLogits(hidden, [&](const at::Tensor& logits, std::int64_t firstRow) {
        std::vector<std::int64_t> cells;
        std::vector<std::size_t> owners;
        for (std::size_t index = 0; index < planted.tokens.size(); ++index) {
            if (const std::int64_t row = planted.nodeOfToken[index] - firstRow; row >= 0 && row < logits.size(0)) {
                cells.push_back(row * logits.size(1) + planted.tokens[index]);
                owners.push_back(planted.candidateOfToken[index]);
            }
        }
        const at::Tensor all = logits.to(at::kFloat).log_softmax(1).flatten();
        const at::Tensor chosen = all.index_select(0, decoder.pass().tensor(cells)).cpu();
        for (std::size_t index = 0; index < owners.size(); ++index) {
            sums[owners[index]] += chosen.const_data_ptr<float>()[index];
        }
    });
    return sums;
}

} // namespace

Residuals captureResiduals(const Model& model, std::span<const TokenIds> sources, std::span<const Spot> spots,
                           std::span<const Asking> askings, const DecodingOptions& options) {
    const at::NoGradGuard noGradients;
    Pass pass = model.network().newPass(options.stop);
    std::vector<at::Tensor> byDepth;
    const Tap keep = [&](Site site, std::size_t /*layer*/, const at::Tensor& activation) {
        if (site == Site::Residual) {
            byDepth.push_back(activation);
        }
        return activation;
    };
    const Contexts contexts(
        std::make_shared<Contexts::Data>(readContexts(model.network(), sources, nullptr, pass, keep)));
    Residuals residuals{meansOfSpots(byDepth, contexts.data(), spots, pass)};
    byDepth.clear();
    if (!askings.empty()) {
        residuals.ofAskings = vectorsOfAskings(model.network(), contexts, askings, options);
    }
    return residuals;
}

Contexts readNudged(const Model& model, const TokenIds& source, const Nudge& nudge, const std::stop_token& stop) {
    const at::NoGradGuard noGradients;
    Pass pass = model.network().newPass(stop);
    const Tap add = [&](Site site, std::size_t layer, const at::Tensor& activation) {
        if (site != Site::Residual || layer != nudge.depth || nudge.places.empty()) {
            return activation;
        }
        const at::Tensor added = pass.tensor(nudge.vector).to(activation.scalar_type());
        return activation.clone().index_add_(0, pass.tensor(nudge.places),
                                             added.expand({std::ssize(nudge.places), -1}));
    };
    return Contexts(std::make_shared<Contexts::Data>(readContexts(model.network(), {&source, 1}, nullptr, pass, add)));
}

std::vector<std::vector<double>> scoreByDepth(const Model& model, const Contexts& contexts, const CandidateSet& set,
                                              const DecodingOptions& options) {
    TreeDecoder decoder(model.network(), contexts, options, 0, false);
    const CandidateTokens planted = plantCandidates(decoder, set);
    const Stack& stack = model.network().decoder(options.decoder);
    std::vector<std::vector<double>> scores;
    for (const at::Tensor& stream : decoder.computeByLayer(planted.nodes)) {
        throwIfStopped(options.stop);
        scores.push_back(sumsOf(planted, set.candidates.size(), decoder, stack.finish(stream, decoder.pass())));
    }
    return scores;
}

} // namespace statelens
