#include "evaluation/sentence_pool.h"

#include <algorithm>
#include <map>

namespace statelens {
namespace {

constexpr std::size_t poolSize = 100;
constexpr std::size_t impossibleDistractors = 6;
constexpr std::size_t otherStepDistractors = 15;

Random streamOf(const Corpus& corpus, const Example& example, std::uint64_t seed) {
    return Random(seed).fork("distractors").fork(corpus.transcripts[example.transcript].id).fork(example.step);
}

/// Each next sentence once, with an example that it follows, in an order that the file's order does not change.
std::vector<std::pair<std::string, Example>> distinctSentences(const Corpus& corpus,
                                                               std::span<const Example> examples) {
    std::map<std::string, Example> distinct;
    for (const Example& example : examples) {
        distinct.emplace(trueSentenceOf(corpus, example), example);
    }
    return {distinct.begin(), distinct.end()};
}

} // namespace

const std::string& trueSentenceOf(const Corpus& corpus, const Example& example) {
    return corpus.transcripts.at(example.transcript).steps.at(example.step + 1).text;
}

SentencePool drawSentencePool(const Corpus& corpus, const World& world, std::span<const Example> examples,
                              std::uint64_t seed, const Task& task) {
    const auto verdictOn = [&](const Example& example, const std::string& sentence) {
        return world.simulator()
            .judge(corpus.transcripts[example.transcript], example.step, sentence, Strictness::Forgiving)
            .verdict;
    };
    auto candidates = distinctSentences(corpus, examples);
    Random(seed).fork("pool").shuffle(candidates);
    SentencePool pool{.examples = {examples.begin(), examples.end()}};
    for (const auto& [sentence, source] : candidates) {
        if (pool.sentences.size() < poolSize && verdictOn(source, sentence) != Verdict::Unreadable) {
            pool.sentences.push_back(sentence);
        }
    }
    for (const Example& example : examples) {
        task.advance({"Judging the pool of sentences", std::ssize(pool.verdicts), std::ssize(examples)});
        std::ranges::transform(pool.sentences, std::back_inserter(pool.verdicts.emplace_back()),
                               [&](const std::string& sentence) { return verdictOn(example, sentence); });
    }
    return pool;
}

std::vector<std::vector<std::string>> withImpossibleSentences(const Corpus& corpus, const World& world,
                                                              const SentencePool& pool, std::uint64_t seed) {
    std::vector<std::vector<std::string>> choices;
    for (const Example& example : pool.examples) {
        std::vector<std::string> impossible =
            world.simulator().invalidSentences(corpus.transcripts[example.transcript], example.step);
        const bool takesPool = impossible.empty();
        for (std::size_t index = 0; takesPool && index < pool.sentences.size(); ++index) {
            if (pool.verdicts[choices.size()][index] == Verdict::Incoherent) {
                impossible.push_back(pool.sentences[index]);
            }
        }
        std::erase(impossible, trueSentenceOf(corpus, example));
        streamOf(corpus, example, seed).shuffle(impossible);
        impossible.resize(std::min(impossible.size(), impossibleDistractors));
        std::vector<std::string> sentences{trueSentenceOf(corpus, example)};
        sentences.insert(sentences.end(), impossible.begin(), impossible.end());
        choices.push_back(std::move(sentences));
    }
    return choices;
}

std::vector<std::vector<std::string>> withOtherSteps(const Corpus& corpus, std::span<const Example> examples,
                                                     std::uint64_t seed) {
    const auto steps = distinctSentences(corpus, examples);
    std::vector<std::vector<std::string>> choices;
    for (const Example& example : examples) {
        Random random = streamOf(corpus, example, seed);
        std::vector<std::string> sentences{trueSentenceOf(corpus, example)};
        while (sentences.size() < std::min(otherStepDistractors + 1, steps.size())) {
            if (const std::string& drawn = random.pick(steps).first; std::ranges::count(sentences, drawn) == 0) {
                sentences.push_back(drawn);
            }
        }
        choices.push_back(std::move(sentences));
    }
    return choices;
}

} // namespace statelens
