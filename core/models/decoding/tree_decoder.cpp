#include "models/decoding/tree_decoder.h"

#include "models/ops/softmax.h"

namespace statelens {
namespace {

constexpr TreeDecoder::Node noParent = -1;

void storeRows(at::Tensor& store, const at::Tensor& rows, std::int64_t first, std::int64_t rowsNeeded) {
    if (!store.defined() || store.size(0) < rowsNeeded) {
        const at::Tensor larger = at::empty({2 * rowsNeeded, rows.size(1)}, rows.options());
        if (first > 0) {
            larger.narrow(0, 0, first).copy_(store.narrow(0, 0, first));
        }
        store = larger;
    }
    store.narrow(0, first, rows.size(0)).copy_(rows);
}

} // namespace

TreeDecoder::TreeDecoder(const Network& network, const Encodings& encodings, const DecodingOptions& options)
    : network_(network), stack_(network.decoder(options.decoder)), encodings_(encodings.data()), options_(options),
      pass_(network.newPass(options.stop)), cache_(stack_.layers.size()) {}

TreeDecoder::Node TreeDecoder::start(std::size_t context, const TokenIds& prefix) {
    links_.push_back({context, noParent, 0, network_.architecture().decoderStart});
    Node last = std::ssize(links_) - 1;
    for (const TokenId token : prefix) {
        last = add(last, token);
    }
    return last;
}

TreeDecoder::Node TreeDecoder::add(Node parent, TokenId token) {
    const Link link{links_[parent].context, parent, links_[parent].position + 1, token};
    if (link.position >= network_.architecture().maxLength) {
        throw Error(
            concat("a target has more than the ", network_.architecture().maxLength, " tokens that this model takes"));
    }
    links_.push_back(link);
    return std::ssize(links_) - 1;
}

at::Tensor TreeDecoder::compute(const std::vector<Node>& wanted, at::Tensor tokens) {
    if (!encodings_.projected.contains(options_.decoder)) {
        encodings_.projected.emplace(options_.decoder, stack_.project(encodings_.hidden, pass_));
    }
    const Node first = computed_;
    const Node last = std::ssize(links_);
    if (!tokens.defined()) {
        std::vector<std::int64_t> ids;
        std::transform(links_.begin() + first, links_.end(), std::back_inserter(ids), std::mem_fn(&Link::token));
        tokens = pass_.tensor(ids);
    }
    // Bounds the activations, and on a GPU the gathered keys of every node's ancestors.
    constexpr std::int64_t mostNodes = 1024;
    constexpr std::int64_t mostAncestors = 131072;
    std::vector<at::Tensor> parts;
    while (computed_ < last) {
        Node end = computed_;
        for (std::int64_t deepest = 0; end < last && end - computed_ < mostNodes; ++end) {
            deepest = std::max(deepest, links_[end].position + 1);
            if (end > computed_ && deepest * (end - computed_) > mostAncestors) {
                break;
            }
        }
        parts.push_back(computeUpTo(end, tokens.slice(0, computed_ - first, end - first)));
    }
    return at::cat(parts).index_select(0, pass_.tensor(wanted) - first);
}

at::Tensor TreeDecoder::computeUpTo(Node end, const at::Tensor& tokens) {
    StackInput input{.tokens = tokens, .source = encodings_.projected.at(options_.decoder)};
    auto& keyRows = input.selfPlan.keyRows;
    for (Node node = computed_; node < end; ++node) {
        const Link& link = links_[node];
        input.positions.push_back(link.position);
        input.selfPlan.segments.push_back({node - computed_, 1, std::ssize(keyRows), link.position + 1});
        keyRows.resize(keyRows.size() + link.position + 1);
        auto row = keyRows.rbegin();
        for (Node ancestor = node; ancestor != noParent; ancestor = links_[ancestor].parent) {
            *row++ = ancestor;
        }
        encodings_.addQueries(input.crossPlan, link.context, 1);
    }
    input.remember = [this](std::size_t layer, const KeysAndValues& added) { return remember(layer, added); };
    at::Tensor hidden = stack_.run(std::move(input), pass_);
    computed_ = end;
    return hidden;
}

KeysAndValues TreeDecoder::remember(std::size_t layer, const KeysAndValues& added) {
    storeRows(cache_[layer].keys, added.keys, computed_, std::ssize(links_));
    storeRows(cache_[layer].values, added.values, computed_, std::ssize(links_));
    return cache_[layer];
}

void TreeDecoder::forEachChunkOfLogits(
    const at::Tensor& hidden, const std::function<void(const at::Tensor& logits, std::int64_t firstRow)>& visit) const {
    // Small enough for the allocator to reuse the memory instead of mapping it afresh.
    constexpr std::int64_t cpuBudget = 8'000'000;
    const auto rows = rowsPerChunk(network_.vocabularySize(), cpuBudget, pass_);
    for (std::int64_t first = 0; first < hidden.size(0); first += rows) {
        const at::Tensor logits = stack_.vocabulary.forward(hidden.slice(0, first, first + rows), pass_);
        ban(logits, options_.banned);
        visit(logits, first);
    }
}

} // namespace statelens
