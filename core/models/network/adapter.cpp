#include "models/network/adapter.h"

namespace statelens {

std::int64_t Adapter::vocabularySize() const {
    TokenId highest = -1;
    for (const TokenIds* tokens : {&inputTokens, &outputTokens}) {
        highest = tokens->empty() ? highest : std::max(highest, std::ranges::max(*tokens));
    }
    return highest + 1;
}

WeightMap attachLowRanks(Stack& stack, const WeightMap& frozen, std::int64_t rank,
                         const std::function<double(std::int64_t)>& scaleFor, const TensorSource& source) {
    std::map<WeightPointer, Linear*> layerOfWeight;
    for (Linear* layer : stack.linearLayers()) {
        layerOfWeight[layer->weight] = layer;
    }
    WeightMap attached;
    for (const auto& [name, named] : frozen) {
        if (!layerOfWeight.contains(named.weight)) {
            continue;
        }
        const auto in = named.shape[1];
        const WeightSpec down{moduleOf(name) + downSuffix, {rank, in}, WeightKind::Matrix};
        const WeightSpec up{moduleOf(name) + upSuffix, {named.shape[0], rank}, WeightKind::Matrix};
        const std::array values{source(down), source(up)};
        if (!values[0].defined() && !values[1].defined()) {
            continue;
        }
        if (!values[0].defined() || !values[1].defined()) {
            throw Error(concat("the adapter has only one of the two matrices of ", moduleOf(name)));
        }
        const at::Device device = named.weight->value.device();
        const LowRank pair{std::make_shared<Weight>(Weight{values[0].to(device)}),
                           std::make_shared<Weight>(Weight{values[1].to(device)}), named.offset / in, scaleFor(in)};
        attached.emplace(down.name, NamedWeight{pair.down, down.kind, down.shape});
        attached.emplace(up.name, NamedWeight{pair.up, up.kind, up.shape});
        layerOfWeight.at(named.weight)->adapters.push_back(pair);
    }
    return attached;
}

TensorSource newLowRankSource(Random random) {
    return [random](const WeightSpec& spec) {
        if (spec.name.ends_with(upSuffix)) {
            return at::zeros(spec.shape);
        }
        return drawNormal(spec.shape, random.fork(spec.name)) / std::sqrt(3 * spec.shape[1]);
    };
}

} // namespace statelens
