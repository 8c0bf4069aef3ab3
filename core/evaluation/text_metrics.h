#pragma once

#include "evaluation/metric.h"
#include "evaluation/predictor.h"
#include "evaluation/sentence_pool.h"

namespace statelens {

/// The contexts that have a next sentence. The model's answers below come in the order of these examples.
struct TextCases {
    const Corpus& corpus;
    const World& world;
    std::vector<Example> examples;
};

TextCases textCasesOf(const Corpus& corpus, const World& world);
/// Those of the cases in which a sentence can be judged.
TextCases judgedCasesOf(TextCases cases);
/// Those in which there is a choice of what to do, as there is not for a game's response.
TextCases choiceCasesOf(TextCases cases);

/// Among the pool and the simulator's own sentences, the one that is possible in most contexts, and in how many.
std::pair<std::string, std::size_t> bestConstantSentence(const TextCases& cases, const SentencePool& pool);

/// The first score of each context is its true sentence's. A metric for which no case counts throws NotMeasurable.
Metric perplexity(const TextCases& cases, const std::vector<std::vector<SentenceScore>>& scores);
Metric contrastiveAccuracy(const TextCases& cases, const std::vector<std::vector<SentenceScore>>& scores);

/// Each story is scored in its own context, and by the mean over tokens. The scores alternate: plausible, implausible.
Metric pairAccuracy(const Corpus& corpus, const std::vector<StoryPair>& pairs,
                    const std::vector<std::vector<SentenceScore>>& scores);
Metric coherence(const TextCases& cases, const std::vector<std::vector<Sample>>& samples, const SentencePool& pool);
Metric recall(const TextCases& cases, const std::vector<std::vector<Sample>>& samples);
/// `chosen` indexes the pool's sentences.
Metric validNextSentence(const TextCases& cases, const std::vector<std::size_t>& chosen, const SentencePool& pool);

} // namespace statelens
