#include "doctor/check_kinds.h"

#include "models/memory_limit.h"

#include <cmath>

namespace statelens {
namespace {

constexpr ModelShape narrowShape{
    .vocabulary = 97, .width = 128, .heads = 2, .feedForward = 1024, .encoderLayers = 2, .decoderLayers = 2};
/// Each check first asks for about three times this. It leaves a GPU's driver room to load further kernels.
constexpr std::uint64_t memoryLeft = 160'000'000;

/// Gives one number, and tells the task when memory runs out.
using Computation = std::function<double(const Task&)>;

std::vector<TrainingExample> longBatch(std::size_t examples, std::size_t labels) {
    Random random(1);
    std::vector<TrainingExample> batch(examples);
    for (TrainingExample& example : batch) {
        example = {drawTokens(random, 100, narrowShape.vocabulary),
                   {{0, drawTokens(random, labels, narrowShape.vocabulary)}}};
    }
    return batch;
}

double lossAfterStep(const Compute& compute, const Task& task) {
    Model model = Model::create(ModelFamily::Bart, narrowShape, Random(2), compute);
    Learner learner(model, {.terms = {{}}, .dropout = 0, .clipNorm = 1});
    const std::vector<TrainingExample> batch = longBatch(96, 100);
    learner.step(batch, 1e-3, Random(3), task);
    return learner.measure(std::span(batch).first(4)).front().mean();
}

/// Decodes some contexts and scores a candidate of each. It gives the mean log-probability of their tokens.
double scoreInBatches(const Compute& compute, const Task& task) {
    constexpr std::size_t contexts = 512;
    const Model model = Model::create(ModelFamily::Bart, narrowShape, Random(2), compute);
    const std::vector<TrainingExample> all = longBatch(contexts, 8);
    double sum = 0;
    for (std::size_t first = 0; first < all.size();) {
        model.withinMemory(task, [&] {
            const auto batch = std::span(all).subspan(first, std::min(model.atOnce(contexts), all.size() - first));
            const Contexts contexts = model.read(sourcesOf(batch), task.stop);
            std::vector<CandidateSet> sets;
            std::vector<GenerationRequest> requests;
            for (const TrainingExample& example : batch) {
                requests.push_back({sets.size()});
                sets.push_back({sets.size(), {}, std::span(&example.targets.front().labels, 1)});
            }
            model.generate(contexts, requests, {.maxTokens = 4}, {});
            for (const auto& scores : model.score(contexts, sets, {})) {
                sum += scores.front();
            }
            first += batch.size();
        });
    }
    return sum / (8 * contexts);
}

CheckResult checkRecovery(const std::string& device, const Computation& compute, const Task& task) {
    constexpr std::uint64_t mostOfDriverAndDesktop = 2'000'000'000;
    const double expected = compute({task.stop});
    if (const std::uint64_t taken = MemoryLimit::takenByOthers(device); taken > mostOfDriverAndDesktop) {
        return {CheckResult::Outcome::Skipped,
                concat("other programs hold ", formatBytes(taken), " of this card, and filling it could end them")};
    }
    bool ranOut = false;
    const MemoryLimit limit(device, memoryLeft);
    const double limited = compute({task.stop, {}, [&](const std::string&) { ranOut = true; }});
    if (!ranOut || expected == 0) {
        return {CheckResult::Outcome::Failed,
                ranOut ? "it recovers, but computes nothing" : "the memory never ran out"};
    }
    return differenceOf(std::abs(limited - expected), 1e-3);
}

} // namespace

std::vector<Check> memoryChecks(const DeviceInfo& device) {
    const auto checkOf = [name = device.name](double (*work)(const Compute&, const Task&)) {
        return [=](const Task& task) {
            return checkRecovery(
                name, [&](const Task& inner) { return work({name}, inner); }, task);
        };
    };
    return {{"training recovers", checkOf(lossAfterStep)}, {"scoring and decoding recover", checkOf(scoreInBatches)}};
}

} // namespace statelens
