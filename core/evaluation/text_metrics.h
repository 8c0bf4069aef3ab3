#pragma once

#include "answers/predictor.h"
#include "evaluation/metric.h"
#include "evaluation/sentence_pool.h"

namespace statelens {

/// The contexts that have a next sentence. The model's answers below come in the order of these examples.
struct TextCases {
    const Corpus& corpus;
    const World& world;
    std::vector<Example> examples;

    const Transcript& transcriptOf(const Example& example) const { return corpus.transcripts[example.transcript]; }
    SentenceKind kindOf(const Example& example) const { return world.kindAfter(transcriptOf(example), example.step); }

    template <typename Amount, typename Count>
    MetricRow rowOf(std::size_t index, Amount amount, Count count) const {
        const Example& example = examples.at(index);
        return {transcriptOf(example).id, example.step, static_cast<double>(amount), static_cast<double>(count)};
    }
};

TextCases textCasesOf(const Corpus& corpus, const World& world);
/// Those of the cases in which a sentence can be judged.
TextCases judgedCasesOf(TextCases cases);
/// Those in which there is a choice of what to do, as there is not for a game's response.
TextCases choiceCasesOf(TextCases cases);

/// The first score of each context is its true sentence's. A metric for which no case counts throws NotMeasurable.
Metric perplexity(const TextCases& cases, const std::vector<std::vector<SentenceScore>>& scores);
Metric bitsPerByte(const TextCases& cases, const std::vector<std::vector<SentenceScore>>& scores);
Metric contrastiveAccuracy(const TextCases& cases, const std::vector<std::vector<SentenceScore>>& scores);

/// Each story is scored in its own context, and by the mean over tokens. The scores alternate: plausible, implausible.
Metric pairAccuracy(const Corpus& corpus, const std::vector<StoryPair>& pairs,
                    const std::vector<std::vector<SentenceScore>>& scores);
Metric recall(const TextCases& cases, const std::vector<std::vector<Sample>>& samples, const Task& task);
/// `chosen` indexes the pool's sentences.
Metric validNextSentence(const TextCases& cases, const std::vector<std::size_t>& chosen, const SentencePool& pool);

} // namespace statelens
