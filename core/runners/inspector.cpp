#include "runners/inspector.h"

namespace statelens {

const Predictor& Inspector::predictorOf(const RunEntry& run) {
    if (!predictor_ || loaded_ != std::pair(run.id, run.modelSaved)) {
        predictor_.emplace(run.folder, chooseCompute("auto", "auto", run.folder.model()));
        loaded_ = {run.id, run.modelSaved};
    }
    return *predictor_;
}

std::vector<StatePrediction> Inspector::states(const RunEntry& run, const Transcript& transcript, std::size_t first,
                                               std::size_t end, const Task& task) {
    constexpr std::size_t alternatives = 5;
    std::vector<Example> examples;
    for (std::size_t step = first; step < end; ++step) {
        examples.push_back({0, step});
    }
    return predictorOf(run).states({.transcripts = {transcript}}, examples, alternatives, task);
}

std::vector<Sample> Inspector::samples(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                       const Task& task) {
    const Example example{0, step};
    return predictorOf(run).samples({.transcripts = {transcript}}, std::span(&example, 1), {}, task).front();
}

} // namespace statelens
