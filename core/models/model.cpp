#include "models/model.h"

#include "models/decoding/candidate_search.h"
#include "models/decoding/generation.h"
#include "models/network/reading.h"
#include "models/weights/model_folder.h"
#include "models/weights/random_model.h"

namespace statelens {

Model::Model(std::unique_ptr<Network> network) : network_(std::move(network)) {}
Model::Model(Model&&) noexcept = default;
Model& Model::operator=(Model&&) noexcept = default;
Model::~Model() = default;

Model Model::load(const std::filesystem::path& folder, const Compute& compute, const LoadOptions& options) {
    findDevice(compute.device); // CUDA has to be loaded before LibTorch's first use.
    return Model(readModelFolder(folder, compute, options));
}

bool Model::isWhole(const std::filesystem::path& folder) {
    return isWholeModelFolder(folder);
}

Model Model::create(ModelFamily family, const ModelShape& shape, Random random, const Compute& compute) {
    return Model(createRandomModel(family, shape, random, compute));
}

ModelDescription Model::describe(ModelFamily family, const ModelShape& shape) {
    return describeModel(configurationFor(family, shape));
}

void Model::save(const std::filesystem::path& folder) const {
    writeModelFolder(folder, *network_);
}

std::size_t Model::vocabularySize() const {
    return network_->vocabularySize();
}

std::size_t Model::maxLength() const {
    return network_->architecture().maxLength;
}

std::size_t Model::parameterCount() const {
    return network_->parameterCount();
}

std::uint64_t Model::savedBytes() const {
    const WeightMap main = network_->adapter() ? network_->adapter()->weights : network_->mainWeights();
    const std::size_t ofStates = hasStateDecoder() ? numbersIn(network_->decoderWeights(DecoderRole::State)) : 0;
    return (numbersIn(main) + ofStates) * sizeof(float);
}

bool Model::isDecoderOnly() const {
    return network_->architecture().isDecoderOnly();
}

std::int64_t Model::adapterRank() const {
    return network_->adapter() ? network_->adapter()->rank : 0;
}

double Model::adapterAlpha() const {
    return network_->adapter() ? network_->adapter()->alpha : 0;
}

std::size_t Model::atOnce(std::size_t onProcessor) const {
    return network_->atOnce(onProcessor);
}

void Model::withinMemory(const Task& task, const std::function<void()>& attempt) const {
    network_->withinMemory(task, attempt);
}

bool Model::hasStateDecoder() const {
    return network_->hasStateDecoder();
}

void Model::addTokens(const TokenIds& tokens, Random random) {
    network_->addTokens(tokens, random);
}

void Model::trainTokens(const TokenIds& tokens) {
    if (network_->adapter()) {
        network_->addTokens(tokens, std::nullopt);
    }
}

void Model::addStateDecoder(Random random) {
    if (isDecoderOnly() || network_->adapter()) {
        network_->setStateAdapter(newLowRankSource(random));
        return;
    }
    const WeightMap& original = network_->decoderWeights(DecoderRole::Main);
    network_->setStateDecoder([&](const WeightSpec& spec) {
        return original.contains(spec.name) ? original.at(spec.name).value().clone() : at::Tensor();
    });
}

void Model::removeStateDecoder() {
    network_->removeStateDecoder();
}

void Model::randomiseEncoder(Random random) {
    if (network_->adapter()) {
        throw std::logic_error("frozen weights may be shared, so they are never redrawn");
    }
    for (const auto& [name, named] : isDecoderOnly() ? network_->mainWeights() : network_->encoderWeights()) {
        if (isDecoderOnly() && isByToken(named.kind)) {
            continue;
        }
        named.value().copy_(initialValue({name, named.shape, named.kind}, random.fork(name)));
        named.weight->changed();
    }
}

Contexts Model::read(std::span<const TokenIds> sources, std::stop_token stop, const Contexts* earlier) const {
    const at::NoGradGuard noGradients;
    Pass pass = network_->newPass(std::move(stop));
    return Contexts(std::make_shared<Contexts::Data>(
        readContexts(*network_, sources, earlier != nullptr ? &earlier->data() : nullptr, pass)));
}

Contexts Model::assemble(const Contexts& contexts, std::span<const std::vector<TokenChoice>> choices) const {
    const at::NoGradGuard noGradients;
    return Contexts(std::make_shared<Contexts::Data>(assembleContexts(*network_, contexts.data(), choices)));
}

std::vector<std::vector<double>> Model::score(const Contexts& contexts, std::span<const CandidateSet> sets,
                                              const DecodingOptions& options) const {
    std::vector<std::vector<double>> scores;
    for (const auto& ranked : searchCandidates(*network_, contexts, sets, std::nullopt, options)) {
        auto& byIndex = scores.emplace_back(ranked.size());
        for (const ScoredCandidate& candidate : ranked) {
            byIndex[candidate.index] = candidate.logProbability;
        }
    }
    return scores;
}

std::vector<std::vector<ScoredCandidate>> Model::best(const Contexts& contexts, std::span<const CandidateSet> sets,
                                                      std::size_t count, const DecodingOptions& options) const {
    return searchCandidates(*network_, contexts, sets, count, options);
}

std::vector<TokenIds> Model::generate(const Contexts& contexts, std::span<const GenerationRequest> requests,
                                      const GenerationOptions& generation, const DecodingOptions& options) const {
    return generateTokens(*network_, contexts, requests, generation, options);
}

} // namespace statelens
