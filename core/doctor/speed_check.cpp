#include "doctor/check_kinds.h"

#include "training/language_model.h"

#include <chrono>
#include <cmath>

namespace statelens {
namespace {

constexpr ModelShape bartBase{
    .vocabulary = 50265, .width = 768, .heads = 12, .feedForward = 3072, .encoderLayers = 6, .decoderLayers = 6};

/// The lengths of a batch of `multitask` on SCONE's Alchemy. packaging/thin/time_transformers.py has the same ones.
std::vector<TrainingExample> alchemyLikeBatch() {
    Random random(1);
    std::vector<TrainingExample> batch;
    for (std::size_t index = 0; index < 24; ++index) {
        const auto draw = [&](std::size_t least, std::size_t spread) {
            return drawTokens(random, least + index * 7 % spread, bartBase.vocabulary);
        };
        batch.push_back({draw(88, 11), {{0, draw(9, 12)}, {1, draw(54, 9)}}});
    }
    return batch;
}

CheckResult timeSteps(const Compute& compute, const Task& task) {
    using Clock = std::chrono::steady_clock;
    constexpr std::uint64_t memoryNeeded = 6'000'000'000;
    const DeviceInfo device = findDevice(compute.device);
    if (!device.isGpu() && device.totalMemory < memoryNeeded) {
        return {CheckResult::Outcome::Skipped, "it needs " + formatBytes(memoryNeeded) + " of memory"};
    }
    Model model = Model::create(ModelFamily::Bart, bartBase, Random(2), compute);
    Learner learner(model, {.terms = {{.weight = 0.5}, {.weight = 0.5}}, .dropout = 0.1, .clipNorm = 1});
    const std::vector<TrainingExample> batch = alchemyLikeBatch();
    std::string notice;
    const Task noting{task.stop, {}, [&](const std::string& text) { notice = " " + text; }};
    Random random(3);
    // Gives the seconds of a step. Asking for the losses waits for a GPU to finish.
    const auto secondsOf = [&](int steps) {
        const auto start = Clock::now();
        for (int step = 0; step < steps; ++step) {
            learner.step(batch, 1e-5, random.fork(random.next()), noting);
        }
        const double loss = learner.takeLosses().front().mean();
        if (!(loss > 1 && loss < 2 * std::log(bartBase.vocabulary))) {
            throw Error(concat("the loss is ", loss, ", where a random model's is near 11"));
        }
        return std::chrono::duration<double>(Clock::now() - start).count() / steps;
    };
    // The first step loads kernels and takes memory, so it counts only where a second would take too long.
    constexpr double secondsToSpend = 4;
    constexpr double slowestRepeated = 30;
    double seconds = secondsOf(1);
    if (seconds > slowestRepeated) {
        notice += " That was the first step.";
    } else {
        seconds = secondsOf(1);
    }
    if (const int steps = std::min(100, static_cast<int>(secondsToSpend / seconds)); steps > 1) {
        seconds = secondsOf(steps);
    }
    return {CheckResult::Outcome::Passed,
            concat(formatFixed(seconds, 4), " s in ", nameOf(compute.precision), ".", notice)};
}

} // namespace

Check speedCheck(const Compute& compute) {
    return {"a training step of BART-base's size", [compute](const Task& task) { return timeSteps(compute, task); }};
}

} // namespace statelens
