#include "models/model.h"

#include "models/decoding/candidate_search.h"
#include "models/decoding/generation.h"
#include "models/weights/model_folder.h"
#include "models/weights/random_model.h"

namespace statelens {

Model::Model(std::unique_ptr<Network> network) : network_(std::move(network)) {}
Model::Model(Model&&) noexcept = default;
Model& Model::operator=(Model&&) noexcept = default;
Model::~Model() = default;

Model Model::load(const std::filesystem::path& folder, const Compute& compute) {
    findDevice(compute.device); // CUDA has to be loaded before LibTorch's first use.
    return Model(readModelFolder(folder, compute));
}

bool Model::isWhole(const std::filesystem::path& folder) {
    return isWholeModelFolder(folder);
}

Model Model::create(ModelFamily family, const ModelShape& shape, Random random, const Compute& compute) {
    return Model(createRandomModel(family, shape, random, compute));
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

std::size_t Model::atOnce(std::size_t onProcessor) const {
    return network_->atOnce(onProcessor);
}

void Model::withinMemory(const Task& task, const std::function<void()>& attempt) const {
    network_->withinMemory(task, attempt);
}

bool Model::hasStateDecoder() const {
    return network_->hasStateDecoder();
}

void Model::growVocabulary(std::size_t size, Random random) {
    network_->growVocabulary(static_cast<std::int64_t>(size), random);
}

void Model::addStateDecoder() {
    const WeightMap& original = network_->decoderWeights(DecoderRole::Main);
    network_->setStateDecoder([&](const WeightSpec& spec) {
        return original.contains(spec.name) ? original.at(spec.name).value().clone() : at::Tensor();
    });
}

void Model::removeStateDecoder() {
    network_->removeStateDecoder();
}

void Model::randomiseEncoder(Random random) {
    for (const auto& [name, named] : network_->encoderWeights()) {
        named.value().copy_(initialValue({name, named.shape, named.kind}, random.fork(name)));
        named.weight->changed();
    }
}

Encodings Model::encode(std::span<const TokenIds> sources, std::stop_token stop) const {
    const at::NoGradGuard noGradients;
    Pass pass = network_->newPass(std::move(stop));
    return Encodings(std::make_shared<Encodings::Data>(network_->encode(sources, pass)));
}

Encodings Model::assemble(const Encodings& encodings, std::span<const std::vector<TokenChoice>> contexts) {
    const Encodings::Data& parts = encodings.data();
    Encodings::Data assembled{.starts = {0}};
    std::vector<std::int64_t> rows;
    for (const std::vector<TokenChoice>& choices : contexts) {
        for (const TokenChoice& choice : choices) {
            std::ranges::transform(choice.places, std::back_inserter(rows),
                                   [&](std::int64_t place) { return parts.starts.at(choice.context) + place; });
        }
        assembled.starts.push_back(std::ssize(rows));
    }
    assembled.hidden = parts.hidden.index_select(0, at::tensor(rows).to(parts.hidden.device()));
    return Encodings(std::make_shared<Encodings::Data>(std::move(assembled)));
}

std::vector<std::vector<double>> Model::score(const Encodings& encodings, std::span<const CandidateSet> sets,
                                              const DecodingOptions& options) const {
    std::vector<std::vector<double>> scores;
    for (const auto& ranked : searchCandidates(*network_, encodings, sets, std::nullopt, options)) {
        auto& byIndex = scores.emplace_back(ranked.size());
        for (const ScoredCandidate& candidate : ranked) {
            byIndex[candidate.index] = candidate.logProbability;
        }
    }
    return scores;
}

std::vector<std::vector<ScoredCandidate>> Model::best(const Encodings& encodings, std::span<const CandidateSet> sets,
                                                      std::size_t count, const DecodingOptions& options) const {
    return searchCandidates(*network_, encodings, sets, count, options);
}

std::vector<TokenIds> Model::generate(const Encodings& encodings, std::span<const GenerationRequest> requests,
                                      const GenerationOptions& generation, const DecodingOptions& options) const {
    return generateTokens(*network_, encodings, requests, generation, options);
}

} // namespace statelens
