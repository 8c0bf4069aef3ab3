#include "models/network/network.h"

#include <numbers>

namespace statelens {

void Encodings::Data::addQueries(AttentionPlan& crossPlan, std::size_t context, std::int64_t count) const {
    auto& segments = crossPlan.segments;
    if (segments.empty() || segments.back().keyBegin != starts.at(context)) {
        const auto begin = segments.empty() ? 0 : segments.back().queryBegin + segments.back().queryCount;
        segments.push_back({begin, 0, starts.at(context), starts.at(context + 1) - starts.at(context)});
    }
    segments.back().queryCount += count;
}

Network::Network(Json config, const TensorSource& source, const Compute& compute)
    : config_(std::move(config)), architecture_(architectureOf(config_)) {
    inference_.device = at::Device(findDevice(compute.device).name);
    inference_.productType = compute.precision == Precision::Bf16 ? at::kBFloat16 : at::kFloat;
    inference_.cpuKernels = inference_.device.is_cpu() && !compute.portableKernels;
    encoder_ = build(Side::Encoder, source, {});
    mainDecoder_ = build(Side::Decoder, source, encoder_.weights);
}

Network::Part Network::build(Side side, const TensorSource& source, const WeightMap& shared) const {
    Part part;
    // Read afresh, since the vocabulary may have grown.
    part.stack = architectureOf(config_).buildStack(side, [&](const WeightSpec& spec) -> WeightPointer {
        if (const auto found = shared.find(spec.name); found != shared.end()) {
            return part.weights.insert(*found).first->second.weight;
        }
        const at::Tensor value = source(spec);
        if (!value.defined()) {
            return nullptr;
        }
        auto weight = std::make_shared<Weight>(Weight{value.to(inference_.device)});
        part.weights.emplace(spec.name, NamedWeight{weight, spec.kind});
        return weight;
    });
    return part;
}

Pass Network::newPass(std::stop_token stop) const {
    Pass pass = inference_;
    pass.stop = std::move(stop);
    return pass;
}

const Network::Part& Network::decoderPart(DecoderRole role) const {
    if (role == DecoderRole::Main) {
        return mainDecoder_;
    }
    if (!stateDecoder_) {
        throw Error("this model has no state decoder");
    }
    return *stateDecoder_;
}

WeightMap Network::mainWeights() const {
    WeightMap weights = encoder_.weights;
    weights.insert(mainDecoder_.weights.begin(), mainDecoder_.weights.end());
    return weights;
}

void Network::setStateDecoder(const TensorSource& source) {
    stateDecoder_ = build(Side::Decoder, source, {});
}

void Network::growVocabulary(std::int64_t size, Random random) {
    const auto added = size - vocabularySize();
    if (added <= 0) {
        return;
    }
    const at::NoGradGuard noGradients;
    const auto grow = [&](const WeightMap& weights) {
        for (const auto& [name, named] : weights) {
            at::Tensor& value = named.weight->value;
            if (named.kind == WeightKind::OutputBias) {
                value = at::constant_pad_nd(value, {0, added});
            } else if (named.kind == WeightKind::TokenTable || named.kind == WeightKind::OutputTable) {
                // Near the mean, a new token is unlikely everywhere and leaves other predictions as they were.
                const at::Tensor noise = drawNormal({added, value.size(1)}, random.fork(name)).to(value.device());
                value = at::cat({value, value.mean(0) + noise * value.std(at::IntArrayRef{0}) * 0.3});
            }
            named.weight->changed();
        }
    };
    grow(mainWeights());
    if (stateDecoder_) {
        grow(stateDecoder_->weights);
    }
    config_["vocab_size"] = size;
}

void Network::requireValid(const TokenIds& tokens) const {
    if (tokens.empty() || std::ssize(tokens) > architecture_.maxLength) {
        throw Error(concat("a sequence has ", tokens.size(), " tokens, and this model takes from 1 to ",
                           architecture_.maxLength));
    }
    const auto [lowest, highest] = std::ranges::minmax(tokens);
    if (lowest < 0 || highest >= vocabularySize()) {
        throw Error(concat("token ", lowest < 0 ? lowest : highest, " is outside the model's vocabulary of ",
                           vocabularySize(), "; the tokenizer does not belong to it"));
    }
}

Encodings::Data Network::encode(std::span<const TokenIds> sources, Pass& pass, std::int64_t layers) const {
    if (layers > std::ssize(encoder_.stack.layers)) {
        throw UsageError(
            concat("probe-layer is ", layers, ", but the encoder has ", encoder_.stack.layers.size(), " layers"));
    }
    Encodings::Data encodings{.starts = {0}};
    StackInput input;
    std::vector<std::int64_t> tokens;
    for (const TokenIds& source : sources) {
        requireValid(source);
        tokens.insert(tokens.end(), source.begin(), source.end());
        input.addSequence(std::ssize(source));
        encodings.starts.push_back(std::ssize(tokens));
    }
    if (!tokens.empty()) {
        input.tokens = pass.tensor(tokens);
        Stack stack = encoder_.stack;
        stack.layers.resize(layers < 0 ? stack.layers.size() : layers);
        encodings.hidden = stack.run(std::move(input), pass);
    }
    return encodings;
}

at::Tensor drawNormal(at::IntArrayRef shape, Random random) {
    at::Tensor tensor = at::empty(shape, at::kFloat);
    std::generate_n(tensor.data_ptr<float>(), tensor.numel(), [&] {
        const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
        return static_cast<float>(radius * std::cos(2 * std::numbers::pi * random.uniform()));
    });
    return tensor;
}

} // namespace statelens
