#include "training/device_check.h"

#include "models/learner.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

constexpr BartShape shape{
    .vocabulary = 97, .width = 288, .heads = 6, .feedForward = 320, .encoderLayers = 1, .decoderLayers = 2};
constexpr double learningRate = 3e-4;
constexpr int steps = 6;

std::vector<TrainingExample> drawBatch() {
    Random random(1);
    const auto sequence = [&](std::size_t longest) {
        TokenIds tokens(3 + random.below(longest));
        std::ranges::generate(tokens, [&] { return static_cast<TokenId>(3 + random.below(shape.vocabulary - 3)); });
        return tokens;
    };
    std::vector<TrainingExample> batch(8);
    std::ranges::generate(batch, [&] { return TrainingExample{sequence(70), {{0, sequence(20)}}}; });
    return batch;
}

struct Subject {
    Subject(const Compute& compute, double dropout)
        : model(Model::createBart(shape, Random(2), compute)),
          learner(model, {.terms = {{}}, .dropout = dropout, .clipNorm = 1}) {}

    void train(int from, int to, const Task& task) {
        for (int step = from; step < to; ++step) {
            learner.step(batch, learningRate, Random(3).fork(step), task);
        }
    }

    double loss() { return learner.measure(batch).front().mean(); }

    Encodings encode() const {
        std::vector<TokenIds> sources;
        std::ranges::transform(batch, std::back_inserter(sources), &TrainingExample::source);
        return model.encode(sources);
    }

    std::vector<TokenIds> sample(std::size_t tokens) const {
        std::vector<GenerationRequest> requests;
        for (std::size_t index = 0; index < 8 * batch.size(); ++index) {
            requests.push_back({index / 8, {}, Random(4).fork(index)});
        }
        return model.generate(encode(), requests, {.temperature = 0.3, .maxTokens = tokens}, {});
    }

    std::vector<TrainingExample> batch = drawBatch();
    Model model;
    Learner learner;
};

double shareOfDifferentSamples(const Subject& tested, const Subject& reference, std::size_t tokens) {
    const auto ours = tested.sample(tokens);
    const auto theirs = reference.sample(tokens);
    const double different =
        std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0.0, std::plus(), std::not_equal_to());
    return different / static_cast<double>(ours.size());
}

/// Scoring uses the decoder's cache, and the loss does not.
double scoreAgainstLoss(Subject& tested) {
    std::vector<CandidateSet> sets;
    for (const TrainingExample& example : tested.batch) {
        sets.push_back({sets.size(), {}, std::span(&example.targets.front().labels, 1)});
    }
    TermLoss loss = tested.learner.measure(tested.batch).front();
    for (const auto& scores : tested.model.score(tested.encode(), sets, {})) {
        loss.sum += scores.front();
    }
    return std::abs(loss.mean());
}

double resumedAgainstUnbroken(const Compute& compute, const Task& task) {
    const auto file = std::filesystem::temp_directory_path() / concat("statelens-check-", getpid(), ".safetensors");
    Subject unbroken(compute, 0.1);
    Subject resumed(compute, 0.1);
    unbroken.train(0, steps / 2, task);
    unbroken.learner.saveCheckpoint(file, "");
    resumed.learner.loadCheckpoint(file);
    std::filesystem::remove(file);
    unbroken.train(steps / 2, steps, task);
    resumed.train(steps / 2, steps, task);
    return std::abs(unbroken.loss() - resumed.loss());
}

} // namespace

std::vector<DeviceCheck> checkDevice(const Compute& compute, const Task& task) {
    const bool isCoarse = compute.precision == Precision::Bf16;
    const double tolerance = isCoarse ? 5e-2 : 1e-3;
    Subject tested(compute, 0);
    Subject reference({.device = "cpu", .portableKernels = true}, 0);
    std::vector<DeviceCheck> checks{{"loss", std::abs(tested.loss() - reference.loss()), tolerance}};
    // A draw that falls near the border between two tokens can go either way.
    checks.push_back({"sampling", shareOfDifferentSamples(tested, reference, isCoarse ? 2 : 12), isCoarse ? 0.4 : 0.1});
    tested.train(0, steps, task);
    reference.train(0, steps, task);
    checks.push_back({"training", std::abs(tested.loss() - reference.loss()), tolerance});
    checks.push_back({"scoring", scoreAgainstLoss(tested), tolerance});
    // A GPU adds numbers up in no fixed order.
    checks.push_back({"resuming", resumedAgainstUnbroken(compute, task), compute.device == "cpu" ? 0 : tolerance});
    return checks;
}

} // namespace statelens
