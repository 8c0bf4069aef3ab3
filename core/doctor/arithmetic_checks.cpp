#include "doctor/check_kinds.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace statelens {
namespace {

constexpr ModelShape smallShape{
    .vocabulary = 97, .width = 288, .heads = 6, .feedForward = 320, .encoderLayers = 1, .decoderLayers = 2};
constexpr int smallSteps = 6;
const Compute referenceCompute{.device = "cpu", .portableKernels = true};

/// The same small model and batch, wherever it computes.
struct Subject {
    Subject(const Compute& compute, ModelFamily family, double dropout = 0)
        : model(Model::create(family, smallShape, Random(2), compute)),
          learner(model, {.terms = {{}}, .dropout = dropout, .clipNorm = 1}) {
        Random random(1);
        for (TrainingExample& example : batch) {
            example.source = drawTokens(random, 3 + random.below(70), smallShape.vocabulary);
            example.targets = {{0, drawTokens(random, 3 + random.below(20), smallShape.vocabulary)}};
        }
    }

    void train(int from, int to, const Task& task) {
        constexpr double learningRate = 3e-4;
        for (int step = from; step < to; ++step) {
            learner.step(batch, learningRate, Random(3).fork(step), task);
        }
    }

    double loss() { return learner.measure(batch).front().mean(); }

    std::vector<TokenIds> sample(std::size_t tokens) const {
        std::vector<GenerationRequest> requests;
        for (std::size_t index = 0; index < 8 * batch.size(); ++index) {
            requests.push_back({index / 8, {}, Random(4).fork(index)});
        }
        return model.generate(model.read(sourcesOf(batch)), requests, {.temperature = 0.3, .maxTokens = tokens}, {});
    }

    /// The mean loss of a token, by the decoder's cache, which loss() does not use.
    double lossByScoring() const {
        std::vector<CandidateSet> sets;
        std::size_t tokens = 0;
        for (const TrainingExample& example : batch) {
            sets.push_back({sets.size(), {}, std::span(&example.targets.front().labels, 1)});
            tokens += example.targets.front().labels.size();
        }
        double sum = 0;
        for (const auto& scores : model.score(model.read(sourcesOf(batch)), sets, {})) {
            sum -= scores.front();
        }
        return sum / static_cast<double>(tokens);
    }

    std::vector<TrainingExample> batch = std::vector<TrainingExample>(8);
    Model model;
    Learner learner;
};

double shareOfDifferent(const std::vector<TokenIds>& ours, const std::vector<TokenIds>& theirs) {
    const double different =
        std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0.0, std::plus(), std::not_equal_to());
    return different / static_cast<double>(ours.size());
}

CheckResult resumedAgainstUnbroken(const Compute& compute, ModelFamily family, double tolerance,
                                   const std::filesystem::path& file, const Task& task) {
    constexpr double dropout = 0.1;
    Subject unbroken(compute, family, dropout);
    Subject resumed(compute, family, dropout);
    const double untrained = unbroken.loss();
    unbroken.train(0, smallSteps / 2, task);
    unbroken.learner.saveCheckpoint(file, "");
    resumed.learner.loadCheckpoint(file);
    unbroken.train(smallSteps / 2, smallSteps, task);
    resumed.train(smallSteps / 2, smallSteps, task);
    // Two runs that learned nothing would agree too.
    if (!(unbroken.loss() < untrained)) {
        return {CheckResult::Outcome::Failed, "training with dropout does not lower the loss"};
    }
    return differenceOf(std::abs(unbroken.loss() - resumed.loss()), tolerance);
}

} // namespace

std::vector<Check> arithmeticChecks(const Compute& compute, ModelFamily family, const std::filesystem::path& scratch) {
    const bool isCoarse = compute.precision != Precision::Fp32;
    const double tolerance = isCoarse ? 5e-2 : 1e-3;
    const auto compared = [=](const std::function<double(Subject&, const Task&)>& measure) {
        return [=](const Task& task) {
            Subject tested(compute, family);
            Subject reference(referenceCompute, family);
            return differenceOf(std::abs(measure(tested, task) - measure(reference, task)), tolerance);
        };
    };
    const auto sampling = [=](const Task&) {
        // A draw that falls near the border between two tokens can go either way.
        const std::size_t tokens = isCoarse ? 2 : 12;
        return differenceOf(
            shareOfDifferent(Subject(compute, family).sample(tokens), Subject(referenceCompute, family).sample(tokens)),
            isCoarse ? 0.4 : 0.1);
    };
    const auto trained = [](Subject& subject, const Task& task) {
        subject.train(0, smallSteps, task);
        return subject.loss();
    };
    const auto scoring = [=](const Task&) {
        return differenceOf(
            std::abs(Subject(compute, family).lossByScoring() - Subject(referenceCompute, family).loss()), tolerance);
    };
    const auto resuming = [=](const Task& task) {
        // A GPU adds numbers up in no fixed order.
        return resumedAgainstUnbroken(compute, family, compute.device == "cpu" ? 0 : tolerance,
                                      scratch / "checkpoint.safetensors", task);
    };
    return {{"loss", compared([](Subject& subject, const Task&) { return subject.loss(); })},
            {"sampling", sampling},
            {"training", compared(trained)},
            {"scoring", scoring},
            {"resuming", resuming}};
}

} // namespace statelens
