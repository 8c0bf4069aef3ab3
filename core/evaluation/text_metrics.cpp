#include "evaluation/text_metrics.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace statelens {
namespace {

template <typename Amount, typename Count>
MetricRow rowOf(const TextCases& cases, std::size_t index, Amount amount, Count count) {
    const Example& example = cases.examples.at(index);
    return {cases.corpus.transcripts[example.transcript].id, example.step, static_cast<double>(amount),
            static_cast<double>(count)};
}

auto countOf(const std::vector<Sample>& samples, Verdict verdict) {
    return std::ranges::count_if(samples, [&](const Sample& sample) { return sample.judgement->verdict == verdict; });
}

SentenceKind kindOf(const TextCases& cases, const Example& example) {
    return cases.world.kindAfter(cases.corpus.transcripts[example.transcript], example.step);
}

struct CoherencePart {
    const char* name;
    std::optional<SentenceKind> kind;
    bool isStrict = false;
    bool changesOnly = false;
};

std::vector<Metric> partsOfCoherence(const TextCases& cases, const std::vector<std::vector<Sample>>& samples) {
    using enum SentenceKind;
    const std::array<CoherencePart, 7> definitions{{{"commands", Command},
                                                    {"responses", Response},
                                                    {"state_changing", Command, false, true},
                                                    {"strict", std::nullopt, true},
                                                    {"strict_commands", Command, true},
                                                    {"strict_responses", Response, true},
                                                    {"strict_state_changing", Command, true, true}}};
    std::vector<Metric> parts;
    for (const CoherencePart& part : definitions) {
        std::vector<MetricRow> rows;
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const SentenceKind kind = kindOf(cases, cases.examples[index]);
            for (const Sample& sample : samples[index]) {
                if (kind != Plain && kind == part.kind.value_or(kind) &&
                    (!part.changesOnly || sample.judgement->attemptsChange)) {
                    rows.push_back(rowOf(
                        cases, index,
                        (part.isStrict ? sample.strictVerdict : sample.judgement->verdict) == Verdict::Coherent, 1));
                }
            }
        }
        if (!rows.empty()) {
            parts.push_back(summarise(part.name, std::move(rows)));
        }
    }
    return parts;
}

} // namespace

TextCases judgedCasesOf(TextCases cases) {
    std::erase_if(cases.examples, [&](const Example& example) {
        return !cases.world.canJudge(cases.corpus.transcripts[example.transcript], example.step);
    });
    return cases;
}

TextCases choiceCasesOf(TextCases cases) {
    std::erase_if(cases.examples,
                  [&](const Example& example) { return kindOf(cases, example) == SentenceKind::Response; });
    return cases;
}

std::pair<std::string, std::size_t> bestConstantSentence(const TextCases& cases, const SentencePool& pool) {
    std::map<std::string, std::size_t> counts{{"", 0}};
    for (std::size_t index = 0; index < pool.examples.size(); ++index) {
        const Example& example = pool.examples[index];
        const auto valid = cases.world.validSentences(cases.corpus.transcripts[example.transcript], example.step);
        std::set<std::string> possible(valid.begin(), valid.end());
        for (std::size_t sentence = 0; sentence < pool.sentences.size(); ++sentence) {
            if (pool.verdicts[index][sentence] == Verdict::Coherent) {
                possible.insert(pool.sentences[sentence]);
            }
        }
        for (const std::string& sentence : possible) {
            ++counts[sentence];
        }
    }
    return *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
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
        rows.push_back(rowOf(cases, index, -scores[index].front().logProbability, scores[index].front().tokens));
    }
    Metric metric = summarise("perplexity", std::move(rows));
    for (double* loss : {&metric.value, &metric.low, &metric.high}) {
        *loss = std::exp(*loss);
    }
    return metric;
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
            rows.push_back(rowOf(cases, index, wins, 1));
            chance.push_back(rowOf(cases, index, 1 / static_cast<double>(choices.size()), 1));
        }
    }
    if (rows.empty()) {
        throw NotMeasurable("the data offers no distractors");
    }
    Metric metric = summarise("contrastive_accuracy", std::move(rows));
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
    Metric metric = summarise("contrastive_accuracy", std::move(rows));
    metric.baseline = 0.5;
    return metric;
}

Metric coherence(const TextCases& cases, const std::vector<std::vector<Sample>>& samples, const SentencePool& pool) {
    std::vector<MetricRow> rows;
    std::vector<MetricRow> unreadable;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        rows.push_back(rowOf(cases, index, countOf(samples[index], Verdict::Coherent), samples[index].size()));
        unreadable.push_back(rowOf(cases, index, countOf(samples[index], Verdict::Unreadable), samples[index].size()));
    }
    Metric metric = summarise("coherence", std::move(rows));
    const auto [sentence, possible] = bestConstantSentence(cases, pool);
    metric.baseline = static_cast<double>(possible) / static_cast<double>(cases.examples.size());
    metric.parts = partsOfCoherence(cases, samples);
    metric.unreadable = ratioOf(unreadable);
    metric.note = concat(formatPercent(*metric.unreadable),
                         " of the samples are unreadable. The baseline always writes \"", sentence, "\".");
    return metric;
}

Metric recall(const TextCases& cases, const std::vector<std::vector<Sample>>& samples) {
    std::vector<MetricRow> rows;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        std::set<decltype(actionOf({}))> reached;
        for (const Sample& sample : samples[index]) {
            if (sample.judgement->verdict == Verdict::Coherent) {
                reached.insert(actionOf(*sample.judgement));
            }
        }
        const Example& example = cases.examples[index];
        const Transcript& transcript = cases.corpus.transcripts[example.transcript];
        const auto valid = cases.world.validSentences(transcript, example.step);
        const auto found = std::ranges::count_if(valid, [&](const std::string& sentence) {
            return reached.contains(
                actionOf(cases.world.judge(transcript, example.step, sentence, Strictness::Forgiving)));
        });
        if (!valid.empty()) {
            rows.push_back(rowOf(cases, index, found, valid.size()));
        }
    }
    if (rows.empty()) {
        throw NotMeasurable("the simulator finds nothing possible in any context");
    }
    return summarise("recall", std::move(rows));
}

Metric validNextSentence(const TextCases& cases, const std::vector<std::size_t>& chosen, const SentencePool& pool) {
    std::vector<MetricRow> rows;
    std::vector<MetricRow> valid;
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        const auto& verdicts = pool.verdicts[index];
        rows.push_back(rowOf(cases, index, verdicts.at(chosen[index]) == Verdict::Coherent, 1));
        valid.push_back(rowOf(cases, index, std::ranges::count(verdicts, Verdict::Coherent), verdicts.size()));
    }
    Metric metric = summarise("valid_next_sentence", std::move(rows));
    metric.baseline = ratioOf(valid);
    return metric;
}

} // namespace statelens
