#include "models/network/network.h"

namespace statelens {
namespace {

/// Tensor cores work on tiles, and fall back to slow kernels for an output layer whose size is not a multiple of this.
constexpr std::int64_t vocabularyMultiple = 64;
constexpr std::int64_t usualWorkingBytes = 2'000'000'000;
/// By then a batch is one context, and the decoder's cache holds about one sequence.
constexpr int mostHalvings = 16;

/// A frozen table cannot grow, so it is given room for the two markers.
constexpr std::int64_t spareRows = 2;

at::Tensor joinedValue(std::vector<at::Tensor> parts, WeightKind kind, std::int64_t tableRows) {
    if (kind == WeightKind::OutputBias) {
        parts.front() = parts.front().view(-1);
    }
    if (isByToken(kind) && tableRows > parts.front().size(0)) {
        std::vector<std::int64_t> padding = parts.front().sizes().vec();
        padding.front() = tableRows - padding.front();
        parts.push_back(at::zeros(padding, parts.front().options()));
    }
    return parts.size() == 1 ? parts.front() : at::cat(parts);
}

at::Tensor withNewTokens(const at::Tensor& value, WeightKind kind, std::int64_t added, Random random) {
    if (kind == WeightKind::OutputBias) {
        return at::constant_pad_nd(value, {0, added});
    }
    return at::cat({value, drawTokenRows(value, added, 0.3, random)});
}

/// Gives the weights as they are.
TensorSource sourceOf(WeightMap weights) {
    return [weights = std::move(weights)](const WeightSpec& spec) {
        return weights.contains(spec.name) ? weights.at(spec.name).value() : at::Tensor();
    };
}

} // namespace

Network::Network(Json config, const TensorSource& source, const Compute& compute,
                 const std::optional<Freezing>& freezing)
    : config_(std::move(config)), architecture_(architectureOf(config_)), description_(describeModel(config_)) {
    inference_.device = at::Device(findDevice(compute.device).name);
    inference_.productType = compute.precision == Precision::Bf16 ? at::kBFloat16 : at::kFloat;
    inference_.allowsTf32 = compute.precision == Precision::Tf32;
    inference_.cpuKernels = inference_.device.is_cpu() && !compute.portableKernels;
    inference_.copiesWeights = !architecture_.isDecoderOnly() && !freezing;
    if (!architecture_.isDecoderOnly()) {
        encoder_ = build(Side::Encoder, source, {}, freezing);
    }
    mainDecoder_ = build(Side::Decoder, source, encoder_.weights, freezing);
}

Network::Part Network::build(Side side, const TensorSource& source, const WeightMap& shared,
                             const std::optional<Freezing>& freezing) const {
    const std::int64_t vocabulary = config_.at("vocab_size");
    const auto tableRows = roundedUp(
        freezing ? std::max(vocabulary, freezing->leastVocabulary) + spareRows : vocabulary, vocabularyMultiple);
    const auto load = [&](const std::vector<WeightSpec>& specs) -> WeightPointer {
        std::vector<at::Tensor> values;
        for (const WeightSpec& spec : specs) {
            if (!values.emplace_back(source(spec)).defined()) {
                return nullptr;
            }
        }
        // Products round a frozen matrix in every pass, so it may as well stay rounded.
        const bool staysRounded = freezing && values.front().dim() == 2 && specs.front().kind != WeightKind::OutputBias;
        const at::Tensor value = joinedValue(std::move(values), specs.front().kind, tableRows);
        return std::make_shared<Weight>(
            Weight{value.to(staysRounded ? inference_.productType : at::kFloat).to(inference_.device)});
    };
    const auto findOrLoad = [&](const std::vector<WeightSpec>& specs) {
        if (const auto found = shared.find(specs.front().name); found != shared.end()) {
            return found->second.weight;
        }
        if (!freezing || freezing->shared == nullptr) {
            return load(specs);
        }
        std::weak_ptr<Weight>& held =
            freezing->shared->byKey[concat(freezing->key, " ", inference_.device, " ", inference_.productType, " ",
                                           specs.front().name, " ", isByToken(specs.front().kind) ? tableRows : 0)];
        WeightPointer weight = held.expired() ? load(specs) : held.lock();
        held = weight;
        return weight;
    };
    Part part;
    const auto join = [&](const std::vector<WeightSpec>& specs) {
        WeightPointer weight = findOrLoad(specs);
        std::int64_t offset = 0;
        for (const WeightSpec& spec : weight ? specs : std::vector<WeightSpec>()) {
            part.weights.emplace(spec.name,
                                 NamedWeight{weight, spec.kind, spec.shape, offset, spec.isStoredTransposed});
            offset += c10::multiply_integers(spec.shape);
        }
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
    return numbersIn(mainWeights());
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

void Network::setStateAdapter(const TensorSource& source) {
    // At this scale, a step on the adapter changes a layer about as much as the same step on its weights would. So the
    // learning rate of a method suits its state decoder too.
    const auto scaleFor = [](std::int64_t in) { return std::sqrt(3.0 * static_cast<double>(in) / stateAdapterRank); };
    Part part{.stack = mainDecoder_.stack, .isAdapter = true};
    part.weights = attachLowRanks(part.stack, mainDecoder_.weights, stateAdapterRank, scaleFor, source);
    stateDecoder_ = std::move(part);
}

void Network::addTokens(const TokenIds& tokens, std::optional<Random> random) {
    if (adapter_) {
        addTokensToAdapter(tokens, random);
    } else {
        growVocabulary(std::ranges::max(tokens) + 1, random.value());
        if (architecture_.isDecoderOnly()) {
            redrawTokens(tokens, *random);
        }
    }
    if (hasStateAdapter()) {
        setStateAdapter(sourceOf(stateDecoder_->weights));
    }
}

void Network::redrawTokens(const TokenIds& tokens, Random random) {
    // A table may have spare rows that were never trained. Pythia's are a thousand nats less likely than any token.
    for (const auto& [name, named] : mainDecoder_.weights) {
        if (!isByToken(named.kind)) {
            continue;
        }
        const at::Tensor known = named.value().narrow(0, 0, std::ranges::min(tokens));
        for (const TokenId token : tokens) {
            named.value()
                .narrow(0, token, 1)
                .copy_(drawTokenRows(known, 1, narrowSpread, random.fork(name).fork(token)));
        }
        named.weight->changed();
    }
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
    if (!architecture_.isDecoderOnly()) {
        encoder_ = build(Side::Encoder, grown(encoder_.weights), {});
    }
    mainDecoder_ = build(Side::Decoder, grown(mainDecoder_.weights), encoder_.weights);
    if (stateDecoder_ && !hasStateAdapter()) {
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

void requireRoom(const at::Device& device, const std::string& what, const std::function<void()>& allocate) {
    try {
        allocate();
    } catch (const c10::OutOfMemoryError&) {
        throw Error(concat(device, " has too little free memory for ", what,
                           "; stop other work on it, or choose a smaller model or another device"));
    }
}

at::Tensor drawTokenRows(const at::Tensor& table, std::int64_t count, double spread, Random random) {
    const at::Tensor noise = drawNormal({count, table.size(1)}, random).to(table.device());
    return table.mean(0) + noise * table.std(at::IntArrayRef{0}) * spread;
}

at::Tensor drawNormal(at::IntArrayRef shape, Random random) {
    at::Tensor tensor = at::empty(shape, at::kFloat);
    std::generate_n(tensor.data_ptr<float>(), tensor.numel(), [&] { return static_cast<float>(random.normal()); });
    return tensor;
}

} // namespace statelens
