#include "models/linear_probe.h"

#include "models/learning/adamw.h"
#include "models/network/reading.h"
#include "models/ops/product_mode.h"
#include "models/weights/safetensors.h"

namespace statelens {
namespace {

constexpr const char* probeFile = "linear_probe.safetensors";

WeightPointer zeroMatrix(const Network& network) {
    const auto& table = network.decoder(DecoderRole::Main).tokenTable->value;
    return std::make_shared<Weight>(
        Weight{at::zeros({table.size(1), table.size(1)}, table.options().dtype(at::kFloat))});
}

} // namespace

class LinearProbe::Implementation {
public:
    Implementation(const Network& network, std::int64_t layer, const std::vector<std::vector<TokenIds>>& candidateSets,
                   const LearnerOptions& options)
        : matrix(zeroMatrix(network)), optimiser({{"probe", {matrix, WeightKind::Matrix, matrix->value.sizes().vec()}}},
                                                 options.weightDecay, options.clipNorm, at::kFloat),
          lossSum(at::zeros({}, matrix->value.options().dtype(at::kDouble))), network_(network), layer_(layer),
          bytesLeft_(options.encodingCacheBytes) {
        for (const std::vector<TokenIds>& phrases : candidateSets) {
            std::vector<Reading> readings;
            std::ranges::transform(phrases, std::back_inserter(readings),
                                   [](const TokenIds& phrase) { return readingOfEnd({}, phrase); });
            // Taking away what all candidates share changes no probability, and conditions the problem far better.
            const at::Tensor vectors = at::stack(meansOf(readings, {}));
            candidates_.push_back(vectors - vectors.mean(0));
        }
    }

    /// Calls `take` with the log-probabilities of the questions about each candidate set, and their places in the
    /// batch.
    template <typename Take>
    void ask(std::span<const TrainingExample> batch, const Task& task, const Take& take) {
        const std::vector<at::Tensor> pooled = pool(batch, task);
        std::map<std::size_t, std::vector<std::int64_t>> placesOfSet;
        std::vector<std::int64_t> answers;
        for (const TrainingExample& example : batch) {
            for (const ProbeQuestion& question : example.questions) {
                placesOfSet[question.candidateSet].push_back(std::ssize(answers));
                answers.push_back(static_cast<std::int64_t>(question.answer));
            }
        }
        if (answers.empty()) {
            return;
        }
        const Pass pass = network_.newPass(task.stop);
        const ProductMode mode = productMode();
        const at::Tensor mapped = at::linear(at::cat(pooled), matrix->value);
        for (const auto& [set, places] : placesOfSet) {
            const at::Tensor rows = pass.tensor(places);
            take(at::linear(mapped.index_select(0, rows), candidates_.at(set)).log_softmax(1),
                 pass.tensor(answers).index_select(0, rows), places);
        }
    }

    /// The summed loss, and the number of questions.
    std::pair<at::Tensor, std::int64_t> loss(std::span<const TrainingExample> batch, const Task& task) {
        std::pair total(at::zeros({}, matrix->value.options().requires_grad(false)), std::int64_t{0});
        ask(batch, task, [&](const at::Tensor& logProbabilities, const at::Tensor& answers, const auto& places) {
            total = {total.first - logProbabilities.gather(1, answers.unsqueeze(1)).sum(),
                     total.second + std::ssize(places)};
        });
        return total;
    }

    /// The probe's own products are in fp32, whatever the encoder's are in.
    ProductMode productMode() const { return ProductMode(Pass{.device = matrix->value.device()}); }

    WeightPointer matrix;
    AdamW optimiser;
    at::Tensor lossSum;
    std::int64_t questions = 0;

private:
    /// A source, with the places and the cue of each question about it.
    using Key = std::pair<TokenIds, std::vector<std::pair<std::vector<std::int64_t>, TokenIds>>>;

    /// A source, and each group of its places whose vectors are averaged.
    struct Reading {
        TokenIds tokens;
        std::vector<std::vector<std::int64_t>> groups;
    };

    static Reading readingOfEnd(const TokenIds& start, const TokenIds& end) {
        Reading reading{start, {std::vector<std::int64_t>(end.size())}};
        reading.tokens.insert(reading.tokens.end(), end.begin(), end.end());
        std::iota(reading.groups[0].begin(), reading.groups[0].end(), std::ssize(start));
        return reading;
    }

    TokenVectors read(std::span<const Reading> readings, const std::stop_token& stop) const {
        const at::NoGradGuard noGradients;
        Pass pass = network_.newPass(stop);
        std::vector<TokenIds> sources;
        std::ranges::transform(readings, std::back_inserter(sources), &Reading::tokens);
        TokenVectors encoded = readVectors(network_, sources, layer_, pass);
        // T5's inner layers are not normalised, and their vectors are thousands of times too long for one learning
        // rate.
        const at::Tensor hidden = encoded.hidden.to(at::kFloat);
        encoded.hidden = hidden * (hidden.square().mean(1, true) + 1e-12).rsqrt();
        return encoded;
    }

    /// The mean vector of every group, in order. It reads as many sources at a time as the memory allows.
    std::vector<at::Tensor> meansOf(std::span<const Reading> readings, const Task& task) const {
        constexpr std::size_t sourcesOnProcessor = 256;
        const Pass pass = network_.newPass({});
        std::vector<at::Tensor> means;
        while (!readings.empty()) {
            TokenVectors vectors;
            network_.withinMemory(task, [&] {
                vectors =
                    read(readings.first(std::min(network_.atOnce(sourcesOnProcessor), readings.size())), task.stop);
            });
            for (std::size_t index = 0; index < vectors.rows.size(); ++index) {
                for (std::vector<std::int64_t> rows : readings[index].groups) {
                    std::ranges::transform(rows, rows.begin(),
                                           [&](auto place) { return vectors.rows[index].at(place); });
                    means.push_back(vectors.hidden.index_select(0, pass.tensor(rows)).mean(0));
                }
            }
            readings = readings.subspan(vectors.rows.size());
        }
        return means;
    }

    static void addReadings(std::vector<Reading>& readings, const TrainingExample& example) {
        for (const ProbeQuestion& question : example.questions) {
            if (!question.cue.empty()) {
                readings.push_back(readingOfEnd(example.source, question.cue));
                continue;
            }
            if (&question == example.questions.data() || readings.back().tokens != example.source) {
                readings.push_back({example.source});
            }
            readings.back().groups.push_back(question.tokens);
        }
    }

    /// For each example with questions, a row for each of them.
    std::vector<at::Tensor> pool(std::span<const TrainingExample> batch, const Task& task) {
        std::vector<at::Tensor> pooled;
        std::vector<std::pair<std::size_t, Key>> missing;
        std::vector<Reading> readings;
        for (const TrainingExample& example : batch) {
            Key key{example.source, {}};
            for (const ProbeQuestion& question : example.questions) {
                key.second.emplace_back(question.tokens, question.cue);
            }
            if (const auto known = cache_.find(key); known != cache_.end()) {
                pooled.push_back(known->second);
            } else if (!example.questions.empty()) {
                addReadings(readings, example);
                missing.emplace_back(pooled.size(), std::move(key));
                pooled.emplace_back();
            }
        }
        const std::vector<at::Tensor> means = meansOf(readings, task);
        const at::Tensor* next = means.data();
        for (const auto& [place, key] : missing) {
            pooled[place] = at::stack(at::TensorList(next, key.second.size()));
            next += key.second.size();
            if (pooled[place].nbytes() <= bytesLeft_) {
                bytesLeft_ -= pooled[place].nbytes();
                cache_.emplace(key, pooled[place]);
            }
        }
        return pooled;
    }

    const Network& network_;
    std::int64_t layer_;
    std::uint64_t bytesLeft_;
    std::vector<at::Tensor> candidates_; ///< each [candidates, width]
    std::map<Key, at::Tensor> cache_;
};

LinearProbe::LinearProbe(Model& model, std::int64_t layer, const std::vector<std::vector<TokenIds>>& candidateSets,
                         const LearnerOptions& options)
    : implementation_(std::make_unique<Implementation>(model.network(), layer, candidateSets, options)) {}

LinearProbe::~LinearProbe() = default;

void LinearProbe::step(std::span<const TrainingExample> batch, double learningRate, Random /*random*/,
                       const Task& task) {
    const auto [sum, count] = implementation_->loss(batch, task);
    if (count > 0) {
        implementation_->optimiser.clearGradients();
        {
            const ProductMode mode = implementation_->productMode();
            (sum / count).backward();
        }
        implementation_->optimiser.step(learningRate);
        implementation_->lossSum += sum.detach();
        implementation_->questions += count;
    }
}

std::vector<TermLoss> LinearProbe::takeLosses() {
    const auto sum = implementation_->lossSum.item<double>();
    implementation_->lossSum.zero_();
    return {{sum, std::exchange(implementation_->questions, 0)}};
}

std::vector<TermLoss> LinearProbe::measure(std::span<const TrainingExample> batch, std::stop_token stop) {
    const at::NoGradGuard noGradients;
    const auto [sum, count] = implementation_->loss(batch, {std::move(stop)});
    return {{sum.item<double>(), count}};
}

void LinearProbe::saveCheckpoint(const std::filesystem::path& file, const std::string& note) const {
    implementation_->optimiser.save(file, note);
}

void LinearProbe::loadCheckpoint(const std::filesystem::path& file) {
    implementation_->optimiser.restore(file);
}

std::vector<std::vector<double>> LinearProbe::probabilities(std::span<const TrainingExample> batch,
                                                            std::stop_token stop) const {
    const at::NoGradGuard noGradients;
    std::vector<std::vector<double>> all;
    implementation_->ask(batch, {std::move(stop)},
                         [&](const at::Tensor& logProbabilities, const at::Tensor& /*answers*/, const auto& places) {
                             const at::Tensor host = logProbabilities.exp().to(at::kCPU, at::kDouble).contiguous();
                             all.resize(std::max<std::size_t>(all.size(), places.back() + 1));
                             for (std::int64_t row = 0; row < host.size(0); ++row) {
                                 const double* first = host.const_data_ptr<double>() + row * host.size(1);
                                 all[places[row]].assign(first, first + host.size(1));
                             }
                         });
    return all;
}

void LinearProbe::save(const std::filesystem::path& modelFolder) const {
    writeSafetensors(modelFolder / probeFile, {{"matrix", implementation_->matrix->value.detach()}});
}

void LinearProbe::load(const std::filesystem::path& modelFolder) {
    const at::Tensor value = implementation_->matrix->value.detach();
    value.copy_(SafetensorsFile(modelFolder / probeFile).read("matrix", value.sizes()));
}

} // namespace statelens
