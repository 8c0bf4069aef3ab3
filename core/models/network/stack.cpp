#include "models/network/stack.h"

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

at::Tensor Stack::run(StackInput input, Pass& pass) const {
    at::Tensor hidden = scaled(lookUp(*tokenTable, input.tokens), tokenScale);
    if (positionTable) {
        for (std::int64_t& position : input.positions) {
            position += firstPositionRow;
        }
        hidden = outerNorm.ofSum(hidden, lookUp(*positionTable, pass.tensor(input.positions)), 0, pass);
    }
    hidden = dropout(hidden, pass.dropout.hidden, pass);
    if (relativeBias) {
        input.selfPlan.positionBias = relativeBias->byOffset(input.selfPlan.longestKeys(), pass);
    }

    const auto addBranch = [&](const Norm& norm, const auto& branchOf) {
        const at::Tensor branch = branchOf(normFirst ? norm(hidden) : hidden);
        hidden = normFirst ? hidden + dropout(branch, pass.dropout.hidden, pass)
                           : norm.ofSum(hidden, branch, pass.dropout.hidden, pass);
    };
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const Layer& layer = layers[index];
        addBranch(layer.self.norm, [&](const at::Tensor& x) {
            AttentionInputs inputs{layer.self.projection(x, pass), {}, heads, attentionScale};
            if (input.remember) {
                inputs.keysAndValues = input.remember(index, inputs.projected.slice(1, inputs.width()));
            }
            return layer.self.output(attend(inputs, input.selfPlan, pass), pass);
        });
        if (!input.source.empty()) {
            addBranch(layer.cross.norm, [&](const at::Tensor& x) {
                const AttentionInputs inputs{layer.cross.projection(x, pass), input.source[index], heads,
                                             attentionScale};
                return layer.cross.output(attend(inputs, input.crossPlan, pass), pass);
            });
        }
        addBranch(layer.feedForward.norm, [&](const at::Tensor& x) {
            const FeedForwardBlock& block = layer.feedForward;
            if (!block.gate.weight) {
                return block.output(activate(block.input(x, pass), activation, pass.dropout.activation, pass), pass);
            }
            const at::Tensor opened = activate(block.gate(x, pass), activation, pass.dropout.activation, pass);
            return block.output(opened * block.input(x, pass), pass);
        });
    }
    if (normFirst) {
        hidden = dropout(outerNorm(hidden), pass.dropout.hidden, pass);
    }
    return scaled(hidden, outputScale).to(pass.productType);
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
    result.slice(1, vocabularySize).fill_(-std::numeric_limits<double>::infinity());
    return result;
}

std::int64_t Stack::cachedBytesPerToken(const Pass& pass) const {
    const auto width = layers.front().self.output.weight->value.size(1);
    return std::ssize(layers) * 2 * width * static_cast<std::int64_t>(c10::elementSize(pass.productType));
}

} // namespace statelens
