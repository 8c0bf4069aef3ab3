#include "models/network/network.h"

#include <numbers>

namespace statelens {
namespace {

/// Tensor cores work on tiles, and fall back to slow kernels for an output layer whose size is not a multiple of this.
constexpr std::int64_t vocabularyMultiple = 64;
constexpr std::int64_t usualWorkingBytes = 2'000'000'000;
/// By then a batch is one context, and the decoder's cache holds about one sequence.
constexpr int mostHalvings = 16;

bool isByToken(WeightKind kind) {
    return kind == WeightKind::TokenTable || kind == WeightKind::OutputTable || kind == WeightKind::OutputBias;
}

at::Tensor joinedValue(std::vector<at::Tensor> parts, WeightKind kind) {
    if (kind == WeightKind::OutputBias) {
        parts.front() = parts.front().view(-1);
    }
    if (isByToken(kind)) {
        std::vector<std::int64_t> padding = parts.front().sizes().vec();
        padding.front() = roundedUp(padding.front(), vocabularyMultiple) - padding.front();
        parts.push_back(at::zeros(padding, parts.front().options()));
    }
    return parts.size() == 1 ? parts.front() : at::cat(parts);
}

/// Near the mean, a new token is unlikely everywhere and leaves other predictions as they were.
at::Tensor withNewTokens(const at::Tensor& value, WeightKind kind, std::int64_t added, Random random) {
    if (kind == WeightKind::OutputBias) {
        return at::constant_pad_nd(value, {0, added});
    }
    const at::Tensor noise = drawNormal({added, value.size(1)}, random).to(value.device());
    return at::cat({value, value.mean(0) + noise * value.std(at::IntArrayRef{0}) * 0.3});
}

} // namespace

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
    inference_.allowsTf32 = compute.precision == Precision::Tf32;
    inference_.cpuKernels = inference_.device.is_cpu() && !compute.portableKernels;
    encoder_ = build(Side::Encoder, source, {});
    mainDecoder_ = build(Side::Decoder, source, encoder_.weights);
}

Network::Part Network::build(Side side, const TensorSource& source, const WeightMap& shared) const {
    Part part;
    const auto join = [&](const std::vector<WeightSpec>& specs) -> WeightPointer {
        if (const auto found = shared.find(specs.front().name); found != shared.end()) {
            return part.weights.insert(*found).first->second.weight;
        }
        auto weight = std::make_shared<Weight>();
        std::vector<at::Tensor> values;
        std::int64_t offset = 0;
        for (const WeightSpec& spec : specs) {
            if (!values.emplace_back(source(spec)).defined()) {
                return nullptr;
            }
            part.weights.emplace(spec.name, NamedWeight{weight, spec.kind, spec.shape, offset});
            offset += values.back().numel();
        }
        weight->value = joinedValue(std::move(values), specs.front().kind).to(inference_.device);
        return weight;
    };
    // The configuration is read afresh, since the vocabulary may have grown.
    requireRoom(inference_.device, "this model's weights",
                [&] { part.stack = architectureOf(config_).buildStack(side, {join}); });
    return part;
}

Pass Network::newPass(std::stop_token stop) const {
    Pass pass = inference_;
    pass.stop = std::move(stop);
    pass.workingBytes = usualWorkingBytes >> halvings_;
    pass.ones = std::make_shared<at::Tensor>();
    return pass;
}

std::size_t Network::parameterCount() const {
    std::size_t count = 0;
    for (const auto& [name, named] : mainWeights()) {
        count += named.kind == WeightKind::OutputBias ? 0 : c10::multiply_integers(named.shape);
    }
    return count;
}

std::size_t Network::atOnce(std::size_t onProcessor) const {
    // A GPU needs wide batches to be busy, and a large model's must still fit a small card.
    constexpr std::size_t mostParametersOfSmall = 10'000'000;
    std::size_t count = onProcessor;
    if (!inference_.device.is_cpu()) {
        count *= parameterCount() <= mostParametersOfSmall ? 16 : 2;
    }
    return std::max<std::size_t>(1, count >> halvings_);
}

void Network::withinMemory(const Task& task, const std::function<void()>& attempt) const {
    const int before = halvings_;
    for (; halvings_ <= mostHalvings; ++halvings_) {
        try {
            attempt();
        } catch (const c10::OutOfMemoryError&) {
            continue;
        }
        if (halvings_ > before) {
            task.notice(concat("Memory ran out, so 1/", 1 << halvings_,
                               " as much is now computed at once. The results stay the same."));
        }
        return;
    }
    halvings_ = before;
    throw Error(concat(inference_.device, " has too little free memory for even one context of this model"));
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
    const auto grown = [&](const WeightMap& weights) {
        return [&weights, added, random](const WeightSpec& spec) {
            if (!weights.contains(spec.name)) {
                return at::Tensor();
            }
            at::Tensor value = weights.at(spec.name).value();
            return isByToken(spec.kind) ? withNewTokens(value, spec.kind, added, random.fork(spec.name)) : value;
        };
    };
    config_["vocab_size"] = size;
    encoder_ = build(Side::Encoder, grown(encoder_.weights), {});
    mainDecoder_ = build(Side::Decoder, grown(mainDecoder_.weights), encoder_.weights);
    if (stateDecoder_) {
        setStateDecoder(grown(stateDecoder_->weights));
    }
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

void requireRoom(const at::Device& device, const std::string& what, const std::function<void()>& allocate) {
    try {
        allocate();
    } catch (const c10::OutOfMemoryError&) {
        throw Error(concat(device, " has too little free memory for ", what,
                           "; stop other work on it, or choose a smaller model or another device"));
    }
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
