#include "models/network/stack.h"
#include "models/ops/rotation.h"

namespace statelens {
namespace {

/// Half of the buckets hold one distance each; the others grow logarithmically up to the maximum.
std::int64_t bucketOf(std::int64_t distance, std::int64_t buckets, std::int64_t maxDistance) {
    const auto exact = buckets / 2;
    if (distance < exact) {
        return distance;
    }
    // In fp32 and in this order, as the models were trained: some distances lie exactly on a border.
    const float share = std::log(static_cast<float>(distance) / static_cast<float>(exact)) /
                        static_cast<float>(std::log(static_cast<double>(maxDistance) / static_cast<double>(exact)));
    return std::min(buckets - 1, exact + static_cast<std::int64_t>(share * static_cast<float>(buckets - exact)));
}

at::Tensor scaled(const at::Tensor& tensor, double factor) {
    return factor == 1 ? tensor : tensor * factor;
}

/// One trip of some tokens through a stack.
class StackRun {
public:
    StackRun(const Stack& stack, StackInput input, Pass& pass) : stack_(stack), input_(std::move(input)), pass_(pass) {
        if (!stack.frequencies.empty()) {
            rotation_.emplace(stack.frequencies, input_.positions, pass);
        }
        if (!stack.localFrequencies.empty()) {
            localRotation_.emplace(stack.localFrequencies, input_.positions, pass);
        }
    }

    at::Tensor run() {
        at::Tensor hidden = input_.resumed.defined() ? input_.resumed : embed();
        if (stack_.relativeBias) {
            input_.selfPlan.positionBias = stack_.relativeBias->byOffset(input_.selfPlan.longestKeys(), pass_);
        }
        const std::size_t endLayer = input_.endLayer.value_or(stack_.layers.size());
        for (layerIndex_ = input_.firstLayer; layerIndex_ < endLayer; ++layerIndex_) {
            const Layer& layer = stack_.layers[layerIndex_];
            const at::Tensor before = tapped(Site::Residual, hidden);
            const AttentionInputs inputs = selfAttentionInputs(layerIndex_, inputOf(layer.self, before));
            if (!input_.hasResult && layerIndex_ + 1 == endLayer) {
                return {};
            }
            hidden = withAttention(layer, before, inputs);
            const FeedForwardBlock& block = layer.feedForward;
            const at::Tensor inner = activated(block, inputOf(block, stack_.isParallel ? before : hidden));
            hidden = added(block, hidden, tapped(Site::Mlp, block.output(inner, pass_)));
        }
        hidden = stack_.finalNorm(tapped(Site::Residual, hidden));
        hidden = dropout(hidden, stack_.dropsResult ? pass_.dropout.hidden : 0, pass_);
        return scaled(hidden, stack_.outputScale).to(pass_.productType);
    }

private:
    at::Tensor embed() {
        at::Tensor hidden = scaled(stack_.inputRows.embed(*stack_.tokenTable, input_.tokens), stack_.tokenScale);
        if (stack_.positionTable) {
            for (std::int64_t& position : input_.positions) {
                position += stack_.firstPositionRow;
            }
            const at::Tensor positions = lookUp(*stack_.positionTable, pass_.tensor(input_.positions));
            hidden = stack_.embeddingNorm.ofSum(hidden, positions, 0, pass_);
        }
        return dropout(hidden, pass_.dropout.embedding, pass_);
    }

    at::Tensor tapped(Site site, const at::Tensor& activation) const {
        return input_.tap ? input_.tap(site, layerIndex_, activation) : activation;
    }

    at::Tensor withAttention(const Layer& layer, const at::Tensor& hidden, const AttentionInputs& inputs) {
        const at::Tensor heads = attend(inputs, layer.isLocal ? input_.localPlan : input_.selfPlan, pass_);
        if (input_.source.empty()) {
            return added(layer.self, hidden, tappedOutput(layer.self, heads));
        }
        const at::Tensor attended = added(layer.self, hidden, layer.self.output(heads, pass_));
        const AttentionInputs ofSource{layer.cross.projection(inputOf(layer.cross, attended), pass_),
                                       input_.source[layerIndex_], stack_.heads, stack_.attentionScale};
        return added(layer.cross, attended, tappedOutput(layer.cross, attend(ofSource, input_.crossPlan, pass_)));
    }

    at::Tensor tappedOutput(const AttentionBlock& block, const at::Tensor& heads) const {
        return tapped(Site::Attention, block.output(tapped(Site::Head, heads), pass_));
    }

    template <typename Block>
    at::Tensor inputOf(const Block& block, const at::Tensor& hidden) const {
        return stack_.normsSums ? hidden : block.norm(hidden);
    }

    /// The residual stream with the block's output in it.
    template <typename Block>
    at::Tensor added(const Block& block, const at::Tensor& hidden, const at::Tensor& output) {
        const at::Tensor branch = block.outputNorm(output);
        if (stack_.normsSums) {
            return block.norm.ofSum(hidden, branch, pass_.dropout.hidden, pass_);
        }
        return hidden + dropout(branch, pass_.dropout.hidden, pass_);
    }

    AttentionInputs selfAttentionInputs(std::size_t index, const at::Tensor& normed) {
        const Layer& layer = stack_.layers[index];
        const auto queryWidth = stack_.heads * stack_.headSize;
        at::Tensor projected = layer.self.projection(normed, pass_);
        if (stack_.interleavesHeads) {
            projected = projected.view({-1, stack_.heads, 3, stack_.headSize}).transpose(1, 2).flatten(1);
        }
        if (layer.self.queryNorm.gain) {
            const auto keyWidth = stack_.keyHeads * stack_.headSize;
            const auto parts = projected.split_with_sizes({queryWidth, keyWidth, keyWidth}, 1);
            projected = at::cat({layer.self.queryNorm(parts[0]).to(pass_.productType),
                                 layer.self.keyNorm(parts[1]).to(pass_.productType), parts[2]},
                                1);
        }
        if (const auto& rotation = layer.isLocal ? localRotation_ : rotation_) {
            projected = (*rotation)(projected, stack_.heads + stack_.keyHeads, stack_.headSize);
        }
        const at::Tensor seen = input_.remember ? input_.remember(index, projected.slice(1, queryWidth)) : at::Tensor();
        return {projected, seen, stack_.heads, stack_.attentionScale, stack_.keyHeads};
    }

    at::Tensor activated(const FeedForwardBlock& block, const at::Tensor& normed) {
        const Linear& first = block.gate.weight ? block.gate : block.input;
        const at::Tensor opened = activate(first(normed, pass_), stack_.activation, pass_.dropout.activation, pass_);
        return block.gate.weight ? opened * block.input(normed, pass_) : opened;
    }

    const Stack& stack_;
    StackInput input_;
    Pass& pass_;
    std::size_t layerIndex_ = 0;
    std::optional<Rotation> rotation_;
    std::optional<Rotation> localRotation_;
};

} // namespace

at::Tensor RelativeBias::byOffset(std::int64_t longest, const Pass& pass) const {
    const auto buckets = twoWay ? table->value.size(0) / 2 : table->value.size(0);
    std::vector<std::int64_t> rows;
    for (auto offset = 1 - longest; offset < longest; ++offset) {
        if (offset <= 0) {
            rows.push_back(bucketOf(-offset, buckets, maxDistance));
        } else {
            rows.push_back(twoWay ? buckets + bucketOf(offset, buckets, maxDistance) : 0);
        }
    }
    return lookUp(*table, pass.tensor(rows)).t().contiguous();
}

void StackInput::addSequence(std::int64_t length) {
    const auto begin = std::ssize(positions);
    selfPlan.segments.push_back({begin, length, begin, length});
    for (std::int64_t position = 0; position < length; ++position) {
        positions.push_back(position);
    }
}

StackInput Stack::inputFor(const Forest& forest, Forest::Node first, Forest::Node end, std::int64_t mostQueries) const {
    StackInput input{.positions = {forest.positions.begin() + first, forest.positions.begin() + end},
                     .selfPlan = planForest(forest, first, end, {mostQueries})};
    if (window > 0) {
        input.localPlan = planForest(forest, first, end, {mostQueries, window});
    }
    return input;
}

at::Tensor Stack::run(StackInput input, Pass& pass) const {
    return StackRun(*this, std::move(input), pass).run();
}

at::Tensor Stack::finish(const at::Tensor& hidden, const Pass& pass) const {
    return scaled(finalNorm(hidden), outputScale).to(pass.productType);
}

std::vector<at::Tensor> Stack::project(const at::Tensor& encoded, const Pass& pass) const {
    std::vector<at::Tensor> projected;
    projected.reserve(layers.size());
    for (const Layer& layer : layers) {
        projected.push_back(layer.cross.sourceProjection(encoded, pass));
    }
    return projected;
}

at::Tensor Stack::logits(const at::Tensor& hidden, const Pass& pass) const {
    at::Tensor result = vocabulary.forward(hidden, pass);
    outputRows.correctLogits(*vocabulary.weight, hidden, result, pass);
    result.slice(1, vocabularySize).fill_(-std::numeric_limits<double>::infinity());
    return result;
}

at::Tensor Stack::logitsOf(const at::Tensor& hidden, const at::Tensor& tokens) const {
    const at::Tensor rows = outputRows.embed(*vocabulary.weight, tokens);
    const at::Tensor products = (hidden.to(at::kFloat).unsqueeze(1) * rows).sum(2);
    return vocabulary.bias ? products + vocabulary.bias->value.index_select(0, tokens) : products;
}

at::Tensor Stack::logitsBackward(const at::Tensor& hidden, const at::Tensor& gradient, const Pass& pass) const {
    at::Tensor toHidden = vocabulary.backward(hidden, gradient, pass.productType, pass);
    outputRows.addGradients(*vocabulary.weight, hidden, gradient, toHidden, pass);
    return toHidden;
}

std::int64_t Stack::cachedBytesPerToken(const Pass& pass) const {
    return std::ssize(layers) * cachedWidth() * static_cast<std::int64_t>(c10::elementSize(pass.productType));
}

std::vector<Linear*> Stack::linearLayers() {
    std::vector<Linear*> all;
    for (Layer& layer : layers) {
        for (AttentionBlock* block : {&layer.self, &layer.cross}) {
            all.insert(all.end(), {&block->projection, &block->sourceProjection, &block->output});
        }
        all.insert(all.end(), {&layer.feedForward.input, &layer.feedForward.gate, &layer.feedForward.output});
    }
    std::erase_if(all, [](const Linear* linear) { return !linear->weight; });
    return all;
}

} // namespace statelens
