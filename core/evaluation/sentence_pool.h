#pragma once

#include "support/task.h"
#include "worlds/world.h"

#include <span>

namespace statelens {

/// Up to 100 of a corpus's own readable next sentences, with the judge's verdict on each in every context.
struct SentencePool {
    std::vector<std::string> sentences;
    std::vector<Example> examples;
    std::vector<std::vector<Verdict>> verdicts; ///< by example, then by sentence
};

/// The examples must have a next sentence, here and below. The data and the seed alone decide the result.
SentencePool drawSentencePool(const Corpus& corpus, const World& world, std::span<const Example> examples,
                              std::uint64_t seed, const Task& task);

/// For each of the pool's examples its true next sentence, then up to 6 that are impossible there: the domain's own,
/// or else the pool's.
std::vector<std::vector<std::string>> withImpossibleSentences(const Corpus& corpus, const World& world,
                                                              const SentencePool& pool, std::uint64_t seed);
/// For each example its true next sentence, then up to 15 other steps of the corpus.
std::vector<std::vector<std::string>> withOtherSteps(const Corpus& corpus, std::span<const Example> examples,
                                                     std::uint64_t seed);

const std::string& trueSentenceOf(const Corpus& corpus, const Example& example);

} // namespace statelens
