#include "doctor/check_kinds.h"

#include "analysis/splice.h"
#include "answers/trained/trained_predictor.h"
#include "evaluation/evaluate.h"
#include "support/files.h"
#include "training/run_history.h"
#include "training/train.h"

#include "answers/opened_model.h"
#include "interpret/sweep.h"
#include "models/inside/layer_counts.h"
#include "models/inside/residuals.h"
#include <cmath>

namespace statelens {
namespace {

constexpr double runTolerance = 1e-2;
/// In place of a method: multitask with LoRA, over a trained run.
constexpr std::string_view ofAdapter = "an adapter";

/// Short runs of a narrow `tiny` or `tiny-causal` on one device. A run that the folder holds already is not trained
/// again.
class ShortRuns {
public:
    ShortRuns(std::string device, std::string model, std::filesystem::path scratch)
        : device_(std::move(device)), model_(std::move(model)), scratch_(std::move(scratch)) {}

    bool isOnProcessor() const { return device_ == "cpu"; }
    ShortRuns onProcessor() const { return {"cpu", model_, scratch_}; }
    Compute compute() const { return {device_}; }

    TrainingRequest request(const std::string& method, const std::string& name) const {
        TrainingSettings settings = defaultSettings(method, model_);
        settings.device = device_;
        settings.maxSteps = 12;
        settings.evalEvery = 4;
        settings.batchSize = 8;
        settings.tinyWidth = 32;
        settings.trainExamples = 24;
        settings.tinyDecoderLayers = 2;
        if (methodNamed(method).imputesStates) {
            settings.annotations = 20;
            settings.rounds = 2;
            settings.candidates = 2;
        }
        return {dataFile("train", 12, 1), dataFile("dev", 2, 2), scratch_ / device_ / model_ / name, settings};
    }

    RunFolder trained(const std::string& method, const Task& task) const {
        TrainingRequest wanted = request(method == ofAdapter ? "multitask" : method, method);
        if (method == ofAdapter) {
            wanted.settings.model = onProcessor().trained("auxiliary", task).path();
            wanted.settings.loraRank = 4;
        }
        train(wanted, {}, {task.stop});
        return RunFolder(wanted.out);
    }

    Corpus devData() const { return readCorpus(dataFile("dev", 2, 2)); }

private:
    std::filesystem::path dataFile(const std::string& name, std::size_t transcripts, std::uint64_t seed) const {
        std::filesystem::path file = scratch_ / (name + ".jsonl");
        if (!std::filesystem::exists(file)) {
            writeFileAtomically(file, toNativeText(generateTranscripts(worldNamed("alchemy"), transcripts, seed)));
        }
        return file;
    }

    std::string device_;
    std::string model_;
    std::filesystem::path scratch_;
};

/// Each dev loss of the run, with its terms added up.
std::vector<double> devLossesOf(const RunFolder& run) {
    RunHistory history(run.events());
    history.update();
    std::vector<double> totals;
    for (const auto& [term, points] : history.devCurves()) {
        totals.resize(points.size());
        for (std::size_t index = 0; index < points.size(); ++index) {
            totals[index] += points[index].loss;
        }
    }
    return totals;
}

CheckResult largestDifference(const std::vector<double>& ours, const std::vector<double>& theirs) {
    if (ours.empty() || ours.size() != theirs.size()) {
        return {CheckResult::Outcome::Failed, concat("gives ", ours.size(), " numbers in place of ", theirs.size())};
    }
    double largest = 0;
    for (std::size_t index = 0; index < ours.size(); ++index) {
        const double difference = std::abs(ours[index] - theirs[index]);
        largest = difference <= largest || std::isnan(largest) ? largest : difference;
    }
    return differenceOf(largest, runTolerance);
}

CheckResult checkMethod(const ShortRuns& runs, const std::string& method, const Task& task) {
    const std::vector<double> losses = devLossesOf(runs.trained(method, task));
    if (!runs.isOnProcessor()) {
        return largestDifference(losses, devLossesOf(runs.onProcessor().trained(method, task)));
    }
    // The processor is the reference for the other devices, so here the method only has to learn.
    const bool learns = losses.at(losses.size() - 1) < losses.front();
    return {learns ? CheckResult::Outcome::Passed : CheckResult::Outcome::Failed,
            concat("the dev loss goes from ", formatFixed(losses.front(), 3), " to ", formatFixed(losses.back(), 3))};
}

CheckResult checkStopAndResume(const ShortRuns& runs, const Task& task) {
    const TrainingRequest request = runs.request("multitask", "resumed");
    std::stop_source halfWay;
    const auto stopHalfWay = [&](const Progress& progress) {
        if (task.stop.stop_requested() || (progress.activity == "Training" && progress.done == 6)) {
            halfWay.request_stop();
        }
    };
    try {
        train(request, {}, {halfWay.get_token(), stopHalfWay});
        return {CheckResult::Outcome::Failed, "the run did not stop"};
    } catch (const Cancelled&) {
        train(request, {}, {task.stop});
    }
    return largestDifference(devLossesOf(RunFolder(request.out)),
                             devLossesOf(runs.onProcessor().trained("multitask", task)));
}

using Inquiring = std::vector<double> (*)(const Predictor&, const Corpus&, const Task&);

/// Asks the processor's run on the device, and on the processor by LibTorch's plain operators.
CheckResult checkAnswers(const ShortRuns& runs, const std::string& method, Inquiring ask, const Task& task) {
    const RunFolder run = runs.onProcessor().trained(method, task);
    const Corpus data = runs.devData();
    const Task quiet{task.stop};
    return largestDifference(ask(TrainedPredictor(run, runs.compute()), data, quiet),
                             ask(TrainedPredictor(run, {.device = "cpu", .portableKernels = true}), data, quiet));
}

std::vector<double> stateLogProbabilities(const Predictor& predictor, const Corpus& data, const Task& task) {
    const std::vector<Example> examples{{0, 1}, {1, 3}};
    std::vector<double> numbers;
    for (const std::optional<StateAnswer>& answer : predictor.states(data, examples, {.alternatives = 3}, task)) {
        for (const EntityPrediction& entity : answer.value().entities) {
            numbers.push_back(std::log(entity.alternatives.front().probability.value()));
        }
    }
    return numbers;
}

/// The other metrics count choices, which rounding can turn, so they are computed and not compared.
std::vector<double> logPerplexity(const Predictor& predictor, const Corpus& data, const Task& task) {
    const Corpus first{.transcripts = {data.transcripts.front()}};
    return {std::log(evaluate(predictor, first, {.sampling = {.count = 2, .maxTokens = 12}}, task)
                         .find(metric_name::perplexity)
                         ->value)};
}

std::vector<double> splicedLogProbabilities(const Predictor& predictor, const Corpus& data, const Task& task) {
    const Splice splice = spliceEntity(predictor, {data.transcripts[0], 1}, {data.transcripts[1], 1}, "beaker 1", task);
    // Sampled sentences may differ between devices, and those that are valid do not.
    std::map<std::string, double> byText;
    for (const SplicedSentence& sentence : splice.sentences) {
        if (sentence.fitsContext == true) {
            byText[sentence.text] = sentence.spliced;
        }
    }
    std::vector<double> numbers;
    std::ranges::transform(byText, std::back_inserter(numbers), [](const auto& entry) { return entry.second; });
    return numbers;
}

/// What patching, the lens, probes and steering each ask of the model.
std::vector<double> numbersFromInside(const Predictor& predictor, const Corpus& data, const Task& task) {
    const OpenedModel opened = predictor.opened();
    const Model& model = opened.language.model;
    const LayerCounts counts = layerCountsOf(model);
    const TokenIds source = opened.stateSource(data.transcripts.front(), 1);
    TokenPair pair{source, source, {source[1]}, {source[2], source[3]}, {source[4]}, opened.phrases.decoder};
    std::swap(pair.corrupted[source.size() - 4], pair.corrupted[source.size() - 3]);
    const std::int64_t length = std::ssize(source);
    const std::array<Stretch, 2> stretches{{{length - 4, length - 3}, {length - 3, length + 2, 1}}};

    std::vector<double> numbers;
    for (const Site site : {Site::Residual, Site::Attention, Site::Mlp, Site::Head}) {
        for (const auto& gains :
             sweepPair(model, pair, site, stretches, counts.encoder + counts.decoder, false, task).gains) {
            std::ranges::transform(gains, std::back_inserter(numbers), [](auto gain) { return gain.value_or(0); });
        }
    }
    const DecodingOptions options{.decoder = pair.decoder, .stop = task.stop};
    const Residuals residuals = captureResiduals(model, {&source, 1}, std::array{Spot{0, {1, 2}}},
                                                 std::array{Asking{0, pair.question}}, options);
    numbers.push_back(residuals.ofSpots.back().numbers.front());
    numbers.push_back(residuals.ofAskings.back().numbers.front());
    const Contexts nudged = readNudged(model, source, {0, {1, 2}, residuals.ofSpots.back().numbers}, task.stop);
    for (const auto& scores : scoreByDepth(model, nudged, {0, pair.question, {&pair.answer, 1}}, options)) {
        numbers.push_back(scores.front());
    }
    return numbers;
}

} // namespace

std::vector<Check> methodChecks(const DeviceInfo& device, const std::filesystem::path& scratch) {
    const ShortRuns runs(device.name, tinyModel, scratch);
    std::vector<Check> checks;
    for (const std::string& method : trainingMethodNames()) {
        checks.push_back({method, [=](const Task& task) { return checkMethod(runs, method, task); }});
    }
    checks.push_back({"stopping and resuming", [=](const Task& task) { return checkStopAndResume(runs, task); }});
    const auto addQuestion = [&](const char* name, const std::string& method, Inquiring ask) {
        checks.push_back({name, [=](const Task& task) { return checkAnswers(runs, method, ask, task); }});
    };
    addQuestion("reading states", "multitask", stateLogProbabilities);
    addQuestion("reading a linear probe", "linear-probe", stateLogProbabilities);
    addQuestion("evaluating", "multitask", logPerplexity);
    addQuestion("splicing", "multitask", splicedLogProbabilities);
    addQuestion("looking inside", "multitask", numbersFromInside);

    // These take every part of the code that a decoder-only model does not share with the others.
    const ShortRuns causal(device.name, tinyCausalModel, scratch);
    for (const std::string& method : {std::string("auxiliary"), std::string("probe"), std::string(ofAdapter)}) {
        checks.push_back(
            {"decoder-only, " + method, [=](const Task& task) { return checkMethod(causal, method, task); }});
    }
    const auto askCausal = [&](const char* name, Inquiring ask) {
        checks.push_back(
            {name, [=](const Task& task) { return checkAnswers(causal, std::string(ofAdapter), ask, task); }});
    };
    askCausal("decoder-only, reading states", stateLogProbabilities);
    askCausal("decoder-only, splicing", splicedLogProbabilities);
    askCausal("decoder-only, looking inside", numbersFromInside);
    return checks;
}

} // namespace statelens
