#include "evaluation/text_metrics.h"

#include <algorithm>
#include <numbers>
#include <set>

namespace statelens {

TextCases judgedCasesOf(TextCases cases) {
    std::erase_if(cases.examples, [&](const Example& example) {
        return !cases.world.canJudge(cases.corpus.transcripts[example.transcript], example.step);
    });
    return cases;
}

TextCases choiceCasesOf(TextCases cases) {
    std::erase_if(cases.examples,
                  [&](const Example& example) { return cases.kindOf(example) == SentenceKind::Response; });
    return cases;
}

TextCases textCasesOf(const Corpus& corpus, const World& world) {
    TextCases cases{corpus, world, examplesOf(corpus, world)};
    std::erase_if(cases.examples, [&](const Example& example) {
        return example.step + 1 == corpus.transcripts[example.transcript].steps.size();
    });
    return cases;
}

Metric perplexity(const TextCases& cases, const std::vector<std::vector<SentenceScore>>& scores) {
    std::vector<MetricRow> rows;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        rows.push_back(cases.rowOf(index, -scores[index].front().logProbability, scores[index].front().tokens));
    }
    return summarise(metric_name::perplexity, std::move(rows));
}

Metric bitsPerByte(const TextCases& cases, const std::vector<std::vector<SentenceScore>>& scores) {
    std::vector<MetricRow> rows;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        // An empty sentence still costs the bits of its end, so it counts as one byte.
        const std::size_t bytes = std::max<std::size_t>(1, scores[index].front().bytes);
        rows.push_back(cases.rowOf(index, -scores[index].front().logProbability / std::numbers::ln2, bytes));
    }
    return summarise(metric_name::bitsPerByte, std::move(rows));
}

Metric contrastiveAccuracy(const TextCases& cases, const std::vector<std::vector<SentenceScore>>& scores) {
    std::vector<MetricRow> rows;
    std::vector<MetricRow> chance;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        const auto& choices = scores[index];
        if (choices.size() > 1) {
            const bool wins = std::all_of(choices.begin() + 1, choices.end(), [&](const SentenceScore& distractor) {
                return choices.front().logProbability > distractor.logProbability;
            });
            rows.push_back(cases.rowOf(index, wins, 1));
            chance.push_back(cases.rowOf(index, 1 / static_cast<double>(choices.size()), 1));
        }
    }
    if (rows.empty()) {
        throw NotMeasurable("the data offers no distractors");
    }
    Metric metric = summarise(metric_name::contrastiveAccuracy, std::move(rows));
    metric.baseline = ratioOf(chance);
    return metric;
}

Metric pairAccuracy(const Corpus& corpus, const std::vector<StoryPair>& pairs,
                    const std::vector<std::vector<SentenceScore>>& scores) {
    const auto mean = [&](std::size_t index) {
        return scores.at(index)[0].logProbability / static_cast<double>(scores[index][0].tokens);
    };
    std::vector<MetricRow> rows;
    for (const auto& [plausible, implausible] : pairs) {
        const bool wins = mean(2 * rows.size()) > mean(2 * rows.size() + 1);
        rows.push_back({corpus.transcripts[plausible.transcript].id, plausible.step, wins ? 1.0 : 0.0});
    }
    Metric metric = summarise(metric_name::contrastiveAccuracy, std::move(rows));
    metric.baseline = 0.5;
    return metric;
}

Metric recall(const TextCases& cases, const std::vector<std::vector<Sample>>& samples, const Task& task) {
    std::vector<MetricRow> rows;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        throwIfStopped(task.stop);
        std::set<decltype(actionOf({}))> reached;
        for (const Sample& sample : samples[index]) {
            if (sample.judgement->verdict == Verdict::Coherent) {
                reached.insert(actionOf(*sample.judgement));
            }
        }
        const Example& example = cases.examples[index];
        const Transcript& transcript = cases.corpus.transcripts[example.transcript];
        const auto valid = cases.world.simulator().validSentences(transcript, example.step);
        if (valid.size() > mostValidSentences) {
            throw NotMeasurable(concat("more than ", mostValidSentences, " actions are possible after step ",
                                       example.step, " of \"", transcript.id, '"'));
        }
        const auto found = std::ranges::count_if(valid, [&](const std::string& sentence) {
            return reached.contains(
                actionOf(cases.world.simulator().judge(transcript, example.step, sentence, Strictness::Forgiving)));
        });
        if (!valid.empty()) {
            rows.push_back(cases.rowOf(index, found, valid.size()));
        }
    }
    if (rows.empty()) {
        throw NotMeasurable("the simulator finds nothing possible in any context");
    }
    return summarise(metric_name::recall, std::move(rows));
}

Metric validNextSentence(const TextCases& cases, const std::vector<std::size_t>& chosen, const SentencePool& pool) {
    std::vector<MetricRow> rows;
    std::vector<MetricRow> valid;
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        const auto& verdicts = pool.verdicts[index];
        rows.push_back(cases.rowOf(index, verdicts.at(chosen[index]) == Verdict::Coherent, 1));
        valid.push_back(cases.rowOf(index, std::ranges::count(verdicts, Verdict::Coherent), verdicts.size()));
    }
    Metric metric = summarise(metric_name::validNextSentence, std::move(rows));
    metric.baseline = ratioOf(valid);
    return metric;
}

} // namespace statelens
