#include "answers/decodings/reranking.h"

namespace statelens {
namespace {

using SentenceScores = std::map<std::string, double>;

/// For each context, the reranker's score of each distinct sentence. It is empty where there is no state to go by.
std::vector<SentenceScores> scoresOfPools(const Predictor& reranker, Beliefs& beliefs,
                                          const std::vector<std::vector<std::string>>& drawn, const Task& task) {
    std::vector<std::size_t> places;
    std::vector<Example> examples;
    std::vector<std::vector<std::string>> distinct;
    for (std::size_t index = 0; index < drawn.size(); ++index) {
        if (const std::optional<State>& state = beliefs.states[index]; state && !drawn[index].empty()) {
            const Example& example = examples.emplace_back(beliefs.examples[index]);
            beliefs.texts.transcripts[example.transcript].steps[example.step].states[reranker.record().settings.layer] =
                *state;
            const std::set<std::string> sentences(drawn[index].begin(), drawn[index].end());
            distinct.emplace_back(sentences.begin(), sentences.end());
            places.push_back(index);
        }
    }
    const auto scored = reranker.sentenceScores(beliefs.texts, examples, distinct, task);
    std::vector<SentenceScores> scores(drawn.size());
    for (std::size_t asked = 0; asked < places.size(); ++asked) {
        for (std::size_t index = 0; index < scored[asked].size(); ++index) {
            scores[places[asked]][distinct[asked][index]] = scored[asked][index].logProbability;
        }
    }
    return scores;
}

Sample bestOfPool(std::span<const std::string> pool, const SentenceScores& scores) {
    if (scores.empty()) {
        return {.text = pool.front(), .check = SampleCheck::Unchecked};
    }
    std::vector<std::string> ranked(pool.begin(), pool.end());
    std::ranges::sort(ranked, [&](const std::string& one, const std::string& other) {
        return std::tie(scores.at(other), one) < std::tie(scores.at(one), other);
    });
    ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
    Sample best{.text = ranked.front(), .check = SampleCheck::Passed};
    for (const std::string& other : std::span(ranked).subspan(1)) {
        best.turnedDown.push_back({other, concat("its log p given the state is ", formatFixed(scores.at(other), 1),
                                                 ", against ", formatFixed(scores.at(best.text), 1))});
    }
    return best;
}

} // namespace

std::vector<std::vector<Sample>> rerankedSamples(const Predictor& predictor, const Predictor& reranker,
                                                 Beliefs& beliefs, const SamplingOptions& sampling, std::size_t pool,
                                                 const Task& task) {
    requireDomainOf(reranker.record(), beliefs.texts);
    SamplingOptions all = sampling;
    all.count *= pool;
    const auto drawn = predictor.sentences(beliefs.texts, beliefs.examples, all, task);
    const std::vector<SentenceScores> scores = scoresOfPools(reranker, beliefs, drawn, task);
    std::vector<std::vector<Sample>> samples(drawn.size());
    for (std::size_t index = 0; index < drawn.size(); ++index) {
        for (std::size_t first = 0; first + pool <= drawn[index].size(); first += pool) {
            samples[index].push_back(bestOfPool(std::span(drawn[index]).subspan(first, pool), scores[index]));
        }
    }
    return samples;
}

} // namespace statelens
