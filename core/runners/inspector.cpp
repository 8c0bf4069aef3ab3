#include "runners/inspector.h"
#include "evaluation/state_metrics.h"

#include "training/adapter_base.h"
#include <algorithm>
#include <set>

namespace statelens {

Inspector::Loaded::Loaded(const RunEntry& run, const LoadOptions& options)
    : id(run.id), saved(run.modelSaved), baseFolder(options.baseFolder),
      predictor(run.folder, chooseCompute("auto", "auto", baseFolder, {}), {}, options) {}

const Predictor& Inspector::predictorOf(const RunEntry& run) {
    constexpr std::size_t mostParameters = 450'000'000; // three of BART-base
    constexpr std::size_t mostModels = 16;
    std::erase_if(loaded_, [&](const Loaded& one) { return one.id == run.id && one.saved != run.modelSaved; });
    if (const auto found = std::ranges::find(loaded_, run.id, &Loaded::id); found != loaded_.end()) {
        loaded_.splice(loaded_.begin(), loaded_, found);
        return found->predictor;
    }
    // Looking at a run must not start a download, since the workspace may be someone else's.
    const LoadOptions options{
        .baseFolder = std::filesystem::weakly_canonical(localBaseFolderOf(run.folder.model(), ModelFiles::All)),
        .shared = &frozenWeights_};
    std::size_t parameters = run.record.value().parameters;
    std::size_t models = 1;
    std::set<std::filesystem::path> held{options.baseFolder};
    std::erase_if(loaded_, [&](const Loaded& one) {
        const bool isShared = one.predictor.language().model.adapterRank() > 0 && held.contains(one.baseFolder);
        parameters += isShared ? 0 : one.predictor.record().parameters;
        const bool isDropped = (!isShared && parameters > mostParameters) || ++models > mostModels;
        if (!isDropped) {
            held.insert(one.baseFolder);
        }
        return isDropped;
    });
    return loaded_.emplace_front(run, options).predictor;
}

std::vector<StatePrediction> Inspector::states(const RunEntry& run, const Transcript& transcript, std::size_t first,
                                               std::size_t end, const Task& task) {
    constexpr std::size_t alternatives = 5;
    std::vector<Example> examples;
    for (std::size_t step = first; step < end; ++step) {
        examples.push_back({0, step});
    }
    return with(run, [&](const Predictor& predictor) {
        return predictor.states({.transcripts = {transcript}}, examples, alternatives, task);
    });
}

std::optional<std::pair<std::size_t, std::string>>
Inspector::firstError(const RunEntry& run, const Transcript& transcript, const Task& task) {
    const Corpus corpus{.transcripts = {transcript}};
    const World& world = worldOf(corpus);
    for (const Example& example : annotatedExamplesOf(corpus, world, run.settings.layer)) {
        const State& gold = *transcript.steps[example.step].state(run.settings.layer);
        const State predicted = bestState(with(run, [&](const Predictor& predictor) {
                                              return predictor.states(corpus, {&example, 1}, 1, task);
                                          }).front());
        if (const std::vector<std::string> wrong = wrongEntities(world, gold, predicted); !wrong.empty()) {
            return std::pair(example.step, wrong.front());
        }
    }
    return std::nullopt;
}

std::vector<Sample> Inspector::samples(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                       const SamplingOptions& options, const Task& task) {
    const Example example{0, step};
    return with(run,
                [&](const Predictor& predictor) {
                    return predictor.samples({.transcripts = {transcript}}, {&example, 1}, options, task);
                })
        .front();
}

std::vector<ScoredSample> Inspector::scored(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                            std::vector<Sample> samples, const Task& task) {
    std::vector<std::string> sentences;
    std::ranges::transform(samples, std::back_inserter(sentences), &Sample::text);
    std::vector<ScoredSample> scored;
    for (auto& tokens : with(run, [&](const Predictor& predictor) {
             return predictor.tokenScores({.transcripts = {transcript}}, {0, step}, sentences, task);
         })) {
        scored.push_back({std::move(samples[scored.size()]), std::move(tokens)});
    }
    return scored;
}

} // namespace statelens
