#include "runners/model_cache.h"

#include "training/adapter_base.h"
#include <algorithm>
#include <set>

namespace statelens {

std::unique_lock<std::timed_mutex> ModelCache::awaitTurn(const Task& task) {
    // A thread that is told to stop must not wait for another one's answer.
    std::unique_lock turn(mutex_, std::defer_lock);
    do {
        throwIfStopped(task.stop);
    } while (!turn.try_lock_for(std::chrono::milliseconds(20)));
    return turn;
}

const Predictor& ModelCache::predictorOf(const RunEntry& run, const Task& task) {
    constexpr std::size_t mostParameters = 450'000'000; // three of BART-base
    constexpr std::size_t mostModels = 16;
    std::erase_if(loaded_, [&](const Loaded& one) { return one.id == run.id && one.saved != run.answersSaved; });
    if (const auto found = std::ranges::find(loaded_, run.id, &Loaded::id); found != loaded_.end()) {
        loaded_.splice(loaded_.begin(), loaded_, found);
        return *found->predictor;
    }
    std::size_t parameters = run.record.value().parameters;
    std::size_t models = 1;
    std::set<std::filesystem::path> held;
    if (run.modelSaved) {
        held.insert(std::filesystem::weakly_canonical(localBaseFolderOf(run.folder.model(), ModelFiles::All)));
    }
    std::erase_if(loaded_, [&](const Loaded& one) {
        const std::filesystem::path base = one.predictor->sharedBase();
        const std::size_t own = !base.empty() && held.contains(base) ? 0 : one.predictor->record().parameters;
        parameters += own;
        const bool isDropped = (own > 0 && parameters > mostParameters) || ++models > mostModels;
        if (!isDropped) {
            held.insert(base);
        }
        return isDropped;
    });
    // Looking at a run must not start a download, since the workspace may be someone else's. A prompted model keeps the
    // precision in which it is measured, since rounding soon changes a long greedy answer.
    const PredictorOptions options{
        .precision = run.modelSaved ? precision_ : "fp32", .mayDownload = false, .shared = &frozenWeights_};
    loaded_.push_front({run.id, run.answersSaved, openPredictor(run.folder, options, {task.stop})});
    return *loaded_.front().predictor;
}

StateAnswers ModelCache::states(const RunEntry& run, const Transcript& transcript, std::size_t first, std::size_t end,
                                const Task& task) {
    std::vector<Example> examples;
    for (std::size_t step = first; step < end; ++step) {
        examples.push_back({0, step});
    }
    return with(run, task, [&](const Predictor& predictor) {
        return predictor.states({.transcripts = {transcript}}, examples, {.alternatives = 5}, task);
    });
}

std::vector<ShownPrompt> ModelCache::prompts(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                             const Task& task) {
    return with(run, task, [&](const Predictor& predictor) {
        return predictor.prompts({.transcripts = {transcript}}, {0, step}, task);
    });
}

std::vector<std::pair<std::string, double>> ModelCache::ranked(const RunEntry& run, const Transcript& transcript,
                                                               std::size_t step,
                                                               const std::vector<std::string>& sentences,
                                                               const Task& task) {
    const Example example{0, step};
    const auto scores = with(run, task, [&](const Predictor& predictor) {
        return predictor.sentenceScores({.transcripts = {transcript}}, {&example, 1}, {sentences}, task);
    });
    std::vector<std::pair<std::string, double>> ranking;
    for (const SentenceScore& score : scores.front()) {
        ranking.emplace_back(sentences.at(ranking.size()), score.logProbability);
    }
    std::ranges::stable_sort(ranking, std::greater(), [](const auto& entry) { return entry.second; });
    return ranking;
}

std::vector<Sample> ModelCache::samples(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                        const SamplingOptions& options, const Task& task, Decoding decoding,
                                        const std::optional<RunFolder>& reranker) {
    const Example example{0, step};
    // The cache may drop one model to make room for another, so it cannot lend two at once.
    const std::unique_ptr<Predictor> second =
        decoding == Decoding::Reranked ? openPredictor(reranker.value(), {.mayDownload = false}, {task.stop}) : nullptr;
    const auto decode = [&](const Predictor& predictor) {
        return decodeSamples(predictor, {.transcripts = {transcript}}, {&example, 1}, options,
                             {decoding, usualPool, second.get()}, task);
    };
    return with(run, task, decode).front();
}

std::vector<ScoredSample> ModelCache::scored(const RunEntry& run, const Transcript& transcript, std::size_t step,
                                             std::vector<Sample> samples, std::size_t rivals, const Task& task) {
    std::vector<std::string> sentences;
    std::ranges::transform(samples, std::back_inserter(sentences), &Sample::text);
    std::vector<ScoredSample> scored;
    for (auto& tokens : with(run, task, [&](const Predictor& predictor) {
             return predictor.tokenScores({.transcripts = {transcript}}, {0, step}, sentences, rivals, task);
         })) {
        scored.push_back({std::move(samples[scored.size()]), std::move(tokens)});
    }
    return scored;
}

} // namespace statelens
