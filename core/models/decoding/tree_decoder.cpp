#include "models/decoding/tree_decoder.h"

#include "models/ops/softmax.h"

namespace statelens {

TreeDecoder::TreeDecoder(const Network& network, const Contexts& contexts, const DecodingOptions& options,
                         std::int64_t nodes, bool inChains)
    : network_(network), stack_(network.decoder(options.decoder)), contexts_(contexts.data()), options_(options),
      pass_(network.newPass(options.stop)), nodes_(nodes), inChains_(inChains), forest_(contexts_.forest),
      firstRow_(forest_.size()), cache_(stack_.layers.size()) {}

std::int64_t TreeDecoder::mostNodes(const Network& network, const DecodingOptions& options) {
    const Pass pass = network.newPass({});
    return pass.workingBytes / network.decoder(options.decoder).cachedBytesPerToken(pass);
}

TreeDecoder::Node TreeDecoder::start(std::size_t context, const TokenIds& prefix) {
    const Contexts::Data::End& end = contexts_.ends.at(context);
    links_.push_back({context, trees_++, end.token});
    forest_.add(end.parent);
    forest_.positions.back() = end.position;
    Node last = std::ssize(links_) - 1;
    for (const TokenId token : prefix) {
        last = add(last, token);
    }
    return last;
}

TreeDecoder::Node TreeDecoder::add(Node parent, TokenId token) {
    if (positionOf(parent) + 1 >= network_.architecture().maxLength) {
        throw Error(concat("a target", network_.architecture().isDecoderOnly() ? " with its context" : "",
                           " has more than the ", network_.architecture().maxLength, " tokens that this model takes"));
    }
    links_.push_back({links_[parent].context, links_[parent].tree, token});
    forest_.add(firstRow_ + parent);
    return std::ssize(links_) - 1;
}

at::Tensor TreeDecoder::compute(const std::vector<Node>& wanted, at::Tensor tokens) {
    if (contexts_.hidden.defined() && !contexts_.projected.contains(options_.decoder)) {
        contexts_.projected.emplace(options_.decoder, stack_.project(contexts_.hidden, pass_));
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
    const bool gathersNothing = inChains_ || (pass_.cpuKernels && network_.architecture().isDecoderOnly());
    const std::int64_t mostAncestors = gathersNothing ? std::numeric_limits<std::int64_t>::max() : 64 * mostAtOnce;
    std::vector<at::Tensor> parts;
    while (computed_ < last) {
        Node end = computed_;
        for (std::int64_t deepest = 0; end < last && end - computed_ < mostAtOnce; ++end) {
            deepest = std::max(deepest, positionOf(end) + 1);
            if (end > computed_ && deepest * (end - computed_) > mostAncestors) {
                break;
            }
        }
        parts.push_back(computeUpTo(end, tokens.slice(0, computed_ - first, end - first)));
    }
    return at::cat(parts).index_select(0, pass_.tensor(wanted) - first);
}

std::vector<at::Tensor> TreeDecoder::computeByLayer(const std::vector<Node>& wanted) {
    std::vector<std::vector<at::Tensor>> parts(stack_.layers.size() + 1);
    tap_ = [&parts](Site site, std::size_t layer, const at::Tensor& activation) {
        if (site == Site::Residual) {
            parts[layer].push_back(activation);
        }
        return activation;
    };
    const at::Tensor rows = pass_.tensor(wanted) - computed_;
    compute(wanted);
    tap_ = nullptr;
    std::vector<at::Tensor> byLayer;
    byLayer.reserve(parts.size());
    for (const std::vector<at::Tensor>& ofLayer : parts) {
        byLayer.push_back(at::cat(ofLayer).index_select(0, rows));
    }
    return byLayer;
}

void TreeDecoder::growCache() {
    const std::int64_t slots = inChains_ ? trees_ : 1;
    std::int64_t needed = inChains_ ? 0 : std::ssize(links_);
    for (Node node = computed_; inChains_ && node < std::ssize(links_); ++node) {
        needed = std::max(needed, positionOf(node) + 1);
    }
    const std::int64_t rows = std::max(needed, std::min(std::max<std::int64_t>(2 * needed, 32), nodes_ / slots));
    const auto type = at::device(pass_.device).dtype(pass_.productType);
    const std::array shape{slots, firstRow_ + rows, stack_.cachedWidth()};
    for (std::size_t layer = 0; layer < cache_.size(); ++layer) {
        at::Tensor& store = cache_[layer];
        if (store.defined() && store.size(1) >= firstRow_ + needed) {
            return;
        }
        // Attention reads past a short chain's end with a weight of zero, so what it finds there must be finite.
        const at::Tensor larger = inChains_ ? at::zeros(shape, type) : at::empty(shape, type);
        if (store.defined()) {
            const std::int64_t filled = inChains_ ? store.size(1) : firstRow_ + computed_;
            larger.narrow(1, 0, filled).copy_(store.narrow(1, 0, filled));
        } else if (firstRow_ > 0) {
            larger[0].narrow(0, 0, firstRow_).copy_(contexts_.keysAndValues[layer]);
        }
        store = larger;
    }
}

at::Tensor TreeDecoder::computeUpTo(Node end, const at::Tensor& tokens) {
    StackInput input;
    std::vector<std::int64_t> rowsInChains;
    if (inChains_) {
        const auto slotRows = input.selfPlan.slotRows = cache_.front().size(1);
        for (Node node = computed_; node < end; ++node) {
            input.positions.push_back(positionOf(node));
            input.selfPlan.segments.push_back(
                {node - computed_, 1, links_[node].tree * slotRows, positionOf(node) + 1});
            rowsInChains.push_back(links_[node].tree * slotRows + positionOf(node));
        }
    } else {
        // The processor's kernel takes T5's bias for one query at a time, and an encoder leaves little to share.
        const bool attendsAlone = pass_.cpuKernels && contexts_.hidden.defined();
        input = stack_.inputFor(forest_, firstRow_ + computed_, firstRow_ + end, attendsAlone ? 1 : cpu::queryBlock);
    }
    input.tokens = tokens;
    input.tap = tap_;
    if (contexts_.hidden.defined()) {
        input.source = contexts_.projected.at(options_.decoder);
        for (Node node = computed_; node < end; ++node) {
            contexts_.addQueries(input.crossPlan, links_[node].context, 1);
        }
    }
    const at::Tensor rows = inChains_ ? pass_.tensor(rowsInChains) : at::Tensor();
    input.remember = [&](std::size_t layer, const at::Tensor& added) {
        at::Tensor store = cache_[layer].flatten(0, 1);
        if (inChains_) {
            store.index_copy_(0, rows, added);
        } else {
            store.slice(0, firstRow_ + computed_, firstRow_ + end).copy_(added);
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
