#include "models/learner.h"

#include "models/learning/adamw.h"
#include "models/learning/encoding_cache.h"
#include "models/learning/objective.h"
#include "models/weights/safetensors.h"

namespace statelens {
namespace {

/// Each term's number of labels in the batch.
std::vector<std::int64_t> countTokens(std::span<const TrainingExample> batch, std::size_t terms) {
    std::vector<std::int64_t> counts(terms);
    for (const TrainingExample& example : batch) {
        for (const Target& target : example.targets) {
            counts.at(target.term) += std::ssize(target.labels);
        }
    }
    return counts;
}

WeightMap trainedWeights(const Network& network, const LearnerOptions& options) {
    WeightMap trained;
    const auto add = [&](const WeightMap& weights, const std::string& prefix) {
        for (const auto& [name, named] : weights) {
            if (named.kind != WeightKind::OutputBias) {
                trained.emplace(prefix + name, named);
            }
        }
    };
    if (!options.freezeEncoder) {
        add(network.adapter() ? network.adapter()->weights : network.encoderWeights(), "");
    }
    for (const LossTerm& term : options.terms) {
        if (options.freezeEncoder && term.decoder == DecoderRole::Main) {
            throw Error("the main decoder shares its embeddings with the encoder, so it cannot learn on a frozen one");
        }
        if (term.decoder == DecoderRole::State) {
            add(network.decoderWeights(term.decoder), "state_decoder.");
        } else if (!network.adapter()) {
            add(network.decoderWeights(term.decoder), "");
        }
    }
    return trained;
}

/// LibTorch's own dropout takes no generator but the device's. Only training draws from that, one run at a time.
void seedDevice(at::Device device, std::uint64_t seed) {
    at::globalContext().lazyInitDevice(device.type());
    at::Generator generator = at::globalContext().defaultGenerator(device);
    const std::scoped_lock lock(generator.mutex());
    generator.set_current_seed(seed);
}

std::vector<TermLoss> termLosses(const at::Tensor& sums, const std::vector<std::int64_t>& tokens) {
    const at::Tensor host = sums.cpu();
    std::vector<TermLoss> losses;
    for (std::size_t term = 0; term < tokens.size(); ++term) {
        losses.push_back({host.const_data_ptr<double>()[term], tokens[term]});
    }
    return losses;
}

} // namespace

class Learner::Implementation {
public:
    Implementation(const Network& network, LearnerOptions options)
        : network_(network), options_(std::move(options)),
          optimiser_(trainedWeights(network, options_), options_.weightDecay, options_.clipNorm,
                     network.newPass({}).productType),
          cache_(network, options_.encodingCacheBytes), lossSums_(noLosses()), lossTokens_(options_.terms.size()) {}

    void step(std::span<const TrainingExample> batch, double learningRate, Random random, const Task& task) {
        const auto tokens = countTokens(batch, options_.terms.size());
        std::vector<float> tokenWeights;
        for (std::size_t term = 0; term < tokens.size(); ++term) {
            const auto count = static_cast<double>(std::max<std::int64_t>(1, tokens[term]));
            tokenWeights.push_back(static_cast<float>(options_.terms[term].weight / count));
        }
        const at::Tensor sums = withinMemory(batch.size(), task, [&] {
            Pass pass = network_.newPass(task.stop);
            pass.learning = true;
            const auto rate = options_.dropout;
            pass.dropout = rate ? DropoutRates{*rate, *rate, *rate, *rate} : network_.architecture().dropout;
            pass.random = random;
            if (!pass.cpuKernels) {
                seedDevice(pass.device, pass.random.next());
            }
            optimiser_.clearGradients();
            return runInPieces(batch, tokenWeights, pass);
        });
        optimiser_.step(learningRate);
        lossSums_ += sums;
        std::ranges::transform(lossTokens_, tokens, lossTokens_.begin(), std::plus());
    }

    std::vector<TermLoss> takeLosses() {
        return termLosses(std::exchange(lossSums_, noLosses()),
                          std::exchange(lossTokens_, std::vector<std::int64_t>(options_.terms.size())));
    }

    std::vector<TermLoss> measure(std::span<const TrainingExample> batch, std::stop_token stop) {
        const at::NoGradGuard noGradients;
        const at::Tensor sums = withinMemory(batch.size(), {}, [&] {
            Pass pass = network_.newPass(stop);
            return runInPieces(batch, {}, pass);
        });
        return termLosses(sums, countTokens(batch, options_.terms.size()));
    }

    AdamW& optimiser() { return optimiser_; }

private:
    at::Tensor noLosses() const {
        return at::zeros({std::ssize(options_.terms)}, at::device(network_.newPass({}).device).dtype(at::kDouble));
    }

    at::Tensor withinMemory(std::size_t batchSize, const Task& task, const std::function<at::Tensor()>& attempt) {
        while (true) {
            try {
                return attempt();
            } catch (const c10::OutOfMemoryError&) {
                if (cache_.abandon()) {
                    task.notice("Memory ran out, so the frozen encoder's results are no longer kept.");
                    continue;
                }
                if (options_.pieces >= batchSize) {
                    throw Error("the device has too little memory for even one example of this model");
                }
                options_.pieces = std::min(batchSize, 2 * options_.pieces);
                task.notice(concat("Memory ran out, so each batch now runs in ", options_.pieces,
                                   " pieces. The effective batch size is still ", batchSize, "."));
            }
        }
    }

    at::Tensor runInPieces(std::span<const TrainingExample> batch, std::span<const float> tokenWeights, Pass& pass) {
        at::Tensor sums = noLosses();
        const std::size_t pieces = std::min(options_.pieces, batch.size());
        for (std::size_t index = 0; index < pieces; ++index) {
            const std::size_t begin = index * batch.size() / pieces;
            auto rest = batch.subspan(begin, (index + 1) * batch.size() / pieces - begin);
            while (!rest.empty()) {
                const std::size_t count = examplesThatFit(rest, pass);
                sums += runPiece(rest.first(count), tokenWeights, pass);
                rest = rest.subspan(count);
            }
        }
        return sums;
    }

    /// A GPU reports a full memory, and the work recovers. Linux kills the process, so a processor must not get there.
    std::size_t examplesThatFit(std::span<const TrainingExample> examples, const Pass& pass) const {
        if (!pass.device.is_cpu() || !network_.architecture().isDecoderOnly()) {
            return examples.size();
        }
        return examplesWithin(examples, mostActivationBytes / network_.description().activationBytesPerToken());
    }

    at::Tensor runPiece(std::span<const TrainingExample> piece, std::span<const float> tokenWeights, Pass& pass) {
        OutputLoss loss(options_.terms, tokenWeights, pass);
        if (network_.architecture().isDecoderOnly()) {
            decodeAsForest(network_, piece, options_.freezeEncoder, loss, pass);
            return loss.finish();
        }
        std::vector<TokenIds> sources;
        std::ranges::transform(piece, std::back_inserter(sources), &TrainingExample::source);
        const Contexts::Data contexts =
            options_.freezeEncoder ? cache_.encode(sources, pass.stop) : readContexts(network_, sources, nullptr, pass);
        decodeTargets(network_, piece, contexts, loss, pass);
        return loss.finish();
    }

    const Network& network_;
    LearnerOptions options_;
    AdamW optimiser_;
    EncodingCache cache_;
    at::Tensor lossSums_;
    std::vector<std::int64_t> lossTokens_;
};

Learner::Learner(Model& model, LearnerOptions options)
    : implementation_(std::make_unique<Implementation>(model.network(), std::move(options))) {}

Learner::~Learner() = default;

void Learner::step(std::span<const TrainingExample> batch, double learningRate, Random random, const Task& task) {
    implementation_->step(batch, learningRate, random, task);
}

std::vector<TermLoss> Learner::takeLosses() {
    return implementation_->takeLosses();
}

std::vector<TermLoss> Learner::measure(std::span<const TrainingExample> batch, std::stop_token stop) {
    return implementation_->measure(batch, std::move(stop));
}

void Learner::saveCheckpoint(const std::filesystem::path& file, const std::string& note) const {
    implementation_->optimiser().save(file, note);
}

void Learner::loadCheckpoint(const std::filesystem::path& file) {
    implementation_->optimiser().restore(file);
}

std::string checkpointNote(const std::filesystem::path& file) {
    return SafetensorsFile(file).metadata("note");
}

} // namespace statelens
