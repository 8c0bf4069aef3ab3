#include "studies/study_estimate.h"

#include "answers/served/server.h"
#include "training/trial.h"

#include <algorithm>

namespace statelens {

std::vector<StageEstimate> estimateStages(const StudyPlan& plan, const StudyData& data, const StageStore& store,
                                          const std::string& device, const ModelLocator& locateModel,
                                          const Task& task) {
    std::map<std::string, TrialResult> trials;
    std::map<std::string, TrainingSettings> roots; ///< by key: the settings that made the stage's model
    std::map<std::string, double> work;
    std::vector<StageEstimate> estimates;
    for (const StagePlan& stage : plan.stages) {
        task.advance({"Timing a trial", std::ssize(estimates), std::ssize(plan.stages)});
        const TrainingSettings& root = roots[stage.key] =
            stage.parent.empty() ? stage.settings : roots.at(stage.parent);
        if (!methodNamed(stage.settings.method).trains()) {
            estimates.emplace_back();
            continue;
        }
        TrainingSettings settings = stage.settings;
        settings.device = device;
        settings.tinyWidth = root.tinyWidth;
        settings.tinyEncoderLayers = root.tinyEncoderLayers;
        settings.tinyDecoderLayers = root.tinyDecoderLayers;
        const TrainingData prepared =
            prepareTrainingData(data.train, &data.dev, {"the training data", "the dev data", {}, settings});
        work[stage.key] = stage.stepsOf.empty() ? stepsOfWork(settings, prepared) : work.at(stage.stepsOf);
        if (store.run(stage.key).isFinished()) {
            estimates.emplace_back();
            continue;
        }
        const std::string kind =
            concat(settings.method, settings.model, settings.layer, " ", settings.batchSize * settings.accumulation,
                   " ", settings.tinyWidth, " ", settings.tinyEncoderLayers, " ", settings.tinyDecoderLayers);
        if (!trials.contains(kind)) {
            trials[kind] = tryTraining(settings, prepared, locateModel, task);
        }
        const std::uint64_t copies = !stage.keepsWeights ? 0 : methodNamed(settings.method).imputesStates ? 2 : 1;
        estimates.push_back({trials[kind].secondsPerStep * work[stage.key], copies * trials[kind].modelBytes});
    }
    return estimates;
}

std::string describeCost(const std::vector<StageStatus>& statuses, const std::vector<StageEstimate>& estimates) {
    StageEstimate total;
    for (const StageEstimate& estimate : estimates) {
        total = {total.seconds + estimate.seconds, total.bytes + estimate.bytes};
    }
    return concat(statuses.size(), " stages, ", std::ranges::count(statuses, StageState::Done, &StageStatus::state),
                  " of them done.",
                  total.seconds > 0 ? concat(" The rest trains for about ", formatDuration(total.seconds),
                                             " without early stopping, and keeps ", formatBytes(total.bytes), ".")
                                    : "");
}

namespace {

/// For each context at most: its state, plain samples, and the pools of a decoding and of its control.
std::size_t requestsOfDecodings(const StagePlan& stage) {
    std::size_t requests = 0;
    for (const std::string& name : stage.metrics) {
        const auto [metric, decoding] = Measurement::named(name);
        if (metric == metric_name::coherence && decoding.decoding != Decoding::Plain) {
            requests += 1 + SamplingOptions().count * (1 + (hasPool(decoding.decoding) ? 2 * decoding.pool : 0));
        }
    }
    return requests;
}

} // namespace

std::string describeServers(const StudyPlan& plan, const Corpus& test) {
    const std::size_t contexts = examplesOf(test, worldOf(test)).size();
    std::map<std::string, std::size_t> requests; // by the sentence that says where they go
    for (const StagePlan& stage : plan.stages) {
        if (isServerAddress(stage.settings.model)) {
            const auto wants = [&](const char* metric) {
                return std::ranges::count(stage.metrics, metric) > 0 ? 1U : 0U;
            };
            const bool asksForStates =
                methodNamed(stage.settings.method).usesScratchpad || std::ranges::any_of(stage.metrics, isAboutStates);
            requests[describeDestination(stage.settings)] +=
                contexts * ((asksForStates ? 1 : 0) + requestsOfDecodings(stage) +
                            5 * (wants(metric_name::coherence) | wants(metric_name::recall)) +
                            2 * (wants(metric_name::perplexity) | wants(metric_name::bitsPerByte)) +
                            16 * wants(metric_name::contrastiveAccuracy) + 100 * wants(metric_name::validNextSentence));
        }
    }
    std::vector<std::string> sentences;
    sentences.reserve(requests.size());
    for (const auto& [destination, count] : requests) {
        sentences.push_back(concat(destination, " That takes up to about ", count,
                                   " requests, and ten for each stage to find out what the server gives."));
    }
    return join(sentences, " ");
}

} // namespace statelens
