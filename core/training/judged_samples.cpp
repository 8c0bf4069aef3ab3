#include "training/judged_samples.h"

#include <algorithm>

namespace statelens {
namespace {

/// The judge gives an ambiguous sentence its most favourable reading. Rewarding that would teach the model to be vague.
bool earnsReward(const JudgedSample& sample) {
    return sample.judgement.verdict == Verdict::Coherent && !sample.judgement.isAmbiguous;
}

} // namespace

std::vector<std::vector<JudgedSample>> drawJudgedSamples(const LanguageModel& language, const World& world,
                                                         std::span<const TrainingExample> examples,
                                                         std::span<const ShownContext> contexts, std::size_t count,
                                                         const Random& random, const Task& task) {
    const TokenCodec& codec = language.codec;
    const GenerationOptions sampling{
        1, std::min(world.longestSentence(), codec.targetLength() - codec.opening().size()), {codec.closing()}};
    std::vector<std::vector<JudgedSample>> samples(examples.size());
    for (std::size_t first = 0; first < examples.size();) {
        std::vector<TokenIds> written;
        language.model.withinMemory(task, [&] {
            constexpr std::size_t contextsAtOnce = 32;
            const std::size_t end = std::min(examples.size(), first + language.model.atOnce(contextsAtOnce));
            std::vector<TokenIds> sources;
            std::vector<GenerationRequest> requests;
            for (std::size_t index = first; index < end; ++index) {
                for (std::size_t draw = 0; draw < count; ++draw) {
                    requests.push_back({sources.size(), codec.opening(), random.fork(index).fork(draw)});
                }
                sources.push_back(examples[index].source);
            }
            written = language.model.generate(language.model.read(sources, task.stop), requests, sampling,
                                              {.banned = codec.markers(), .stop = task.stop});
        });
        for (std::size_t place = 0; place < written.size(); ++place) {
            const std::size_t index = first + place / count;
            const auto& [transcript, step] = contexts[index];
            samples[index].push_back(
                {joined(codec.opening(), written[place]),
                 world.simulator().judge(transcript, step, codec.decode(written[place]), Strictness::Forgiving)});
        }
        first += written.size() / count;
    }
    return samples;
}

TermLoss incoherenceOf(const std::vector<std::vector<JudgedSample>>& samples) {
    TermLoss rejected;
    for (const std::vector<JudgedSample>& ofContext : samples) {
        for (const JudgedSample& sample : ofContext) {
            rejected.sum += sample.judgement.verdict == Verdict::Coherent ? 0 : 1;
            ++rejected.tokens;
        }
    }
    return rejected;
}

std::vector<Target> targetsFrom(const std::vector<JudgedSample>& samples, std::size_t term) {
    const auto rewarded = std::ranges::count_if(samples, earnsReward);
    if (rewarded == 0 || rewarded == std::ssize(samples)) {
        return {};
    }
    const float meanReward = static_cast<float>(rewarded) / static_cast<float>(samples.size());
    std::vector<Target> targets;
    targets.reserve(samples.size());
    for (const JudgedSample& sample : samples) {
        targets.push_back({term, sample.labels, (earnsReward(sample) ? 1.0F : 0.0F) - meanReward});
    }
    return targets;
}

} // namespace statelens
