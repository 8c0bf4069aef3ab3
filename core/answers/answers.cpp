#include "answers/answers.h"

namespace statelens {

State bestState(const StatePrediction& prediction) {
    State state;
    for (const EntityPrediction& entity : prediction) {
        const State& facts = entity.alternatives.front().facts;
        state.insert(state.end(), facts.begin(), facts.end());
    }
    return state;
}

StatePrediction predictionOf(const State& facts) {
    StatePrediction prediction;
    for (const FactsByEntity byEntity(facts); const auto& [entity, about] : byEntity.all()) {
        prediction.push_back({entity, {{about}}});
    }
    return prediction;
}

std::optional<double> jointProbability(const StatePrediction& prediction) {
    double product = 1;
    for (const EntityPrediction& entity : prediction) {
        const std::optional<double>& probability = entity.alternatives.front().probability;
        if (!probability) {
            return std::nullopt;
        }
        product *= *probability;
    }
    return product;
}

std::vector<Random> SamplingOptions::streamsFor(const Transcript& transcript, std::size_t step) const {
    const Random ofContext = Random(seed).fork(transcript.id).fork(step);
    std::vector<Random> streams;
    for (std::size_t index = 0; index < count; ++index) {
        streams.push_back(ofContext.fork(skipped + index));
    }
    return streams;
}

Sample judgedSample(const Transcript& transcript, std::size_t step, std::string sentence) {
    const World& world = worldOf(transcript);
    Sample sample{std::move(sentence)};
    if (world.canJudge(transcript, step)) {
        sample.judgement = world.simulator().judge(transcript, step, sample.text, Strictness::Forgiving);
        sample.strictVerdict = world.kindAfter(transcript, step) == SentenceKind::Plain
                                   ? sample.judgement->verdict
                                   : world.simulator().judge(transcript, step, sample.text, Strictness::Strict).verdict;
    }
    return sample;
}

} // namespace statelens
