#include "models/decoding/tree_decoder.h"

#include "models/ops/softmax.h"

namespace statelens {
namespace {

constexpr TreeDecoder::Node noParent = -1;

} // namespace

TreeDecoder::TreeDecoder(const Network& network, const Encodings& encodings, const DecodingOptions& options,
                         std::int64_t nodes, bool inChains)
    : network_(network), stack_(network.decoder(options.decoder)), encodings_(encodings.data()), options_(options),
      pass_(network.newPass(options.stop)), nodes_(nodes), inChains_(inChains), cache_(stack_.layers.size()) {}

std::int64_t TreeDecoder::mostNodes(const Network& network, const DecodingOptions& options) {
    const Pass pass = network.newPass({});
    return pass.workingBytes / network.decoder(options.decoder).cachedBytesPerToken(pass);
}

TreeDecoder::Node TreeDecoder::start(std::size_t context, const TokenIds& prefix) {
    links_.push_back({context, trees_++, noParent, 0, network_.architecture().decoderStart});
    Node last = std::ssize(links_) - 1;
    for (const TokenId token : prefix) {
        last = add(last, token);
    }
    return last;
}

TreeDecoder::Node TreeDecoder::add(Node parent, TokenId token) {
    const Link link{links_[parent].context, links_[parent].tree, parent, links_[parent].position + 1, token};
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
    growCache();
    // These bound the activations, and the keys that a GPU gathers for nodes with few ancestors in common.
    const auto mostAtOnce = static_cast<std::int64_t>(network_.atOnce(1024));
    const std::int64_t mostAncestors = inChains_ ? std::numeric_limits<std::int64_t>::max() : 64 * mostAtOnce;
    std::vector<at::Tensor> parts;
    while (computed_ < last) {
        Node end = computed_;
        for (std::int64_t deepest = 0; end < last && end - computed_ < mostAtOnce; ++end) {
            deepest = std::max(deepest, links_[end].position + 1);
            if (end > computed_ && deepest * (end - computed_) > mostAncestors) {
                break;
            }
        }
        parts.push_back(computeUpTo(end, tokens.slice(0, computed_ - first, end - first)));
    }
    return at::cat(parts).index_select(0, pass_.tensor(wanted) - first);
}

void TreeDecoder::growCache() {
    const std::int64_t slots = inChains_ ? trees_ : 1;
    std::int64_t needed = inChains_ ? 0 : std::ssize(links_);
    for (Node node = computed_; inChains_ && node < std::ssize(links_); ++node) {
        needed = std::max(needed, links_[node].position + 1);
    }
    const std::int64_t rows = std::max(needed, std::min(std::max<std::int64_t>(2 * needed, 32), nodes_ / slots));
    const auto type = at::device(pass_.device).dtype(pass_.productType);
    const std::array shape{slots, rows, 2 * stack_.layers.front().self.output.weight->value.size(1)};
    for (at::Tensor& store : cache_) {
        if (store.defined() && store.size(1) >= needed) {
            return;
        }
        // Attention reads past a short chain's end with a weight of zero, so what it finds there must be finite.
        const at::Tensor larger = inChains_ ? at::zeros(shape, type) : at::empty(shape, type);
        if (store.defined()) {
            const std::int64_t filled = inChains_ ? store.size(1) : computed_;
            larger.narrow(1, 0, filled).copy_(store.narrow(1, 0, filled));
        }
        store = larger;
    }
}

at::Tensor TreeDecoder::computeUpTo(Node end, const at::Tensor& tokens) {
    StackInput input{.tokens = tokens, .source = encodings_.projected.at(options_.decoder)};
    AttentionPlan& plan = input.selfPlan;
    plan.slotRows = inChains_ ? cache_.front().size(1) : 0;
    std::vector<std::int64_t> rowsInChains;
    for (Node node = computed_; node < end; ++node) {
        const Link& link = links_[node];
        input.positions.push_back(link.position);
        encodings_.addQueries(input.crossPlan, link.context, 1);
        if (inChains_) {
            plan.segments.push_back({node - computed_, 1, link.tree * plan.slotRows, link.position + 1});
            rowsInChains.push_back(link.tree * plan.slotRows + link.position);
            continue;
        }
        plan.segments.push_back({node - computed_, 1, std::ssize(plan.keyRows), link.position + 1});
        plan.keyRows.resize(plan.keyRows.size() + link.position + 1);
        auto row = plan.keyRows.rbegin();
        for (Node ancestor = node; ancestor != noParent; ancestor = links_[ancestor].parent) {
            *row++ = ancestor;
        }
    }
    const at::Tensor rows = inChains_ ? pass_.tensor(rowsInChains) : at::Tensor();
    input.remember = [&](std::size_t layer, const at::Tensor& added) {
        at::Tensor store = cache_[layer].flatten(0, 1);
        if (inChains_) {
            store.index_copy_(0, rows, added);
        } else {
            store.slice(0, computed_, end).copy_(added);
        }
        return store;
    };
    at::Tensor hidden = stack_.run(std::move(input), pass_);
    computed_ = end;
    return hidden;
}

void TreeDecoder::forEachChunkOfLogits(
    const at::Tensor& hidden, const std::function<void(const at::Tensor& logits, std::int64_t firstRow)>& visit) const {
    // Small enough for the allocator to reuse the memory instead of mapping it afresh.
    constexpr std::int64_t cpuBudget = 8'000'000;
    const auto rows = rowsPerChunk(network_.vocabularySize(), cpuBudget, pass_);
    for (std::int64_t first = 0; first < hidden.size(0); first += rows) {
        const at::Tensor logits = stack_.logits(hidden.slice(0, first, first + rows), pass_);
        ban(logits, options_.banned);
        visit(logits, first);
    }
}

} // namespace statelens
