#include "evaluation/coherence.h"

#include "training/trivial_states.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

struct CoherencePart {
    const char* name;
    std::optional<SentenceKind> kind;
    bool isStrict = false;
    bool changesOnly = false;

    bool covers(SentenceKind other) const { return other != SentenceKind::Plain && other == kind.value_or(other); }
    bool counts(const Sample& sample) const { return !changesOnly || sample.judgement->attemptsChange; }
    bool accepts(const Sample& sample) const {
        return (isStrict ? sample.strictVerdict : sample.judgement->verdict) == Verdict::Coherent;
    }
};

constexpr std::array<CoherencePart, 7> coherenceParts{{{"commands", SentenceKind::Command},
                                                       {"responses", SentenceKind::Response},
                                                       {"state_changing", SentenceKind::Command, false, true},
                                                       {"strict", std::nullopt, true},
                                                       {"strict_commands", SentenceKind::Command, true},
                                                       {"strict_responses", SentenceKind::Response, true},
                                                       {"strict_state_changing", SentenceKind::Command, true, true}}};

/// For each sentence that is possible somewhere, the pool's examples in which it is.
std::map<std::string, std::vector<Example>> possibleSentences(const TextCases& cases, const SentencePool& pool,
                                                              const Task& task) {
    std::map<std::string, std::vector<Example>> places;
    for (std::size_t index = 0; index < pool.examples.size(); ++index) {
        throwIfStopped(task.stop);
        const Example& example = pool.examples[index];
        const auto valid = cases.world.simulator().validSentences(cases.transcriptOf(example), example.step);
        std::set<std::string> possible(valid.begin(), valid.end());
        for (std::size_t sentence = 0; sentence < pool.sentences.size(); ++sentence) {
            if (pool.verdicts[index][sentence] == Verdict::Coherent) {
                possible.insert(pool.sentences[sentence]);
            }
        }
        for (const std::string& sentence : possible) {
            places[sentence].push_back(example);
        }
    }
    return places;
}

/// The sentences that are worth trying in every context: those that are most often possible, and as many again that
/// change something, since looking would crowd them out.
std::vector<std::string> likeliestChoices(const TextCases& cases, const SentencePool& pool, const Task& task) {
    constexpr std::size_t ofEachKind = 6;
    const auto places = possibleSentences(cases, pool, task);
    std::array<std::map<std::string, std::size_t>, 2> counts;
    for (const auto& [sentence, examples] : places) {
        const Example& first = examples.front();
        const bool changes = cases.world.simulator()
                                 .judge(cases.transcriptOf(first), first.step, sentence, Strictness::Forgiving)
                                 .attemptsChange;
        counts.at(changes ? 1 : 0)[sentence] = examples.size();
    }
    std::vector<std::string> choices = commonest(counts[0], ofEachKind);
    std::ranges::move(commonest(counts[1], ofEachKind), std::back_inserter(choices));
    return choices;
}

std::vector<std::string> commonestResponses(const TextCases& cases, const std::vector<Example>& examples) {
    constexpr std::size_t tried = 10;
    std::map<std::string, std::size_t> counts;
    for (const Example& example : examples) {
        ++counts[trueSentenceOf(cases.corpus, example)];
    }
    return commonest(counts, tried);
}

/// In how many contexts of one kind the best sentence is coherent.
struct BestHits {
    std::string sentence;
    std::size_t whole = 0;
    std::array<std::size_t, coherenceParts.size()> byPart{};
};

BestHits bestHits(const TextCases& cases, const std::vector<Example>& examples,
                  const std::vector<std::string>& candidates, const Task& task) {
    BestHits best;
    for (const std::string& sentence : candidates) {
        BestHits hits;
        for (const Example& example : examples) {
            throwIfStopped(task.stop);
            const Sample sample = judgedSample(cases.transcriptOf(example), example.step, sentence);
            hits.whole += sample.judgement->verdict == Verdict::Coherent ? 1 : 0;
            for (std::size_t part = 0; part < coherenceParts.size(); ++part) {
                hits.byPart.at(part) +=
                    coherenceParts.at(part).counts(sample) && coherenceParts.at(part).accepts(sample);
            }
        }
        if (hits.whole > best.whole) {
            best.sentence = sentence;
            best.whole = hits.whole;
        }
        for (std::size_t part = 0; part < coherenceParts.size(); ++part) {
            best.byPart.at(part) = std::max(best.byPart.at(part), hits.byPart.at(part));
        }
    }
    return best;
}

std::vector<Metric> partsOfCoherence(const TextCases& cases, const std::vector<std::vector<Sample>>& samples,
                                     const ConstantBaseline& baseline) {
    std::vector<Metric> parts;
    for (const CoherencePart& part : coherenceParts) {
        std::vector<MetricRow> rows;
        for (std::size_t index = 0; index < samples.size(); ++index) {
            for (const Sample& sample : samples[index]) {
                if (part.covers(cases.kindOf(cases.examples[index])) && part.counts(sample)) {
                    rows.push_back(cases.rowOf(index, part.accepts(sample), 1));
                }
            }
        }
        if (!rows.empty()) {
            parts.emplace_back(summarise(part.name, std::move(rows))).baseline = baseline.parts.at(part.name);
        }
    }
    return parts;
}

template <typename Holds>
std::vector<MetricRow> rowsWhere(const TextCases& cases, const std::vector<std::vector<Sample>>& samples,
                                 const Holds& holds) {
    std::vector<MetricRow> rows;
    for (const std::vector<Sample>& ofContext : samples) {
        const auto count =
            std::ranges::count_if(ofContext, [&](const Sample& sample) { return holds(*sample.judgement); });
        rows.push_back(cases.rowOf(rows.size(), count, ofContext.size()));
    }
    return rows;
}

} // namespace

std::string ConstantBaseline::quoted() const {
    constexpr std::size_t longest = 80;
    std::vector<std::string> shown;
    for (const std::string& sentence : sentences) {
        const std::size_t end = std::min(sentence.size(), sentence.find(' ', longest));
        shown.push_back(concat('"', simplified(sentence.substr(0, end)), end < sentence.size() ? " …\"" : "\""));
    }
    return join(shown, " and ");
}

ConstantBaseline constantBaseline(const TextCases& cases, const SentencePool& pool, const Task& task) {
    std::map<SentenceKind, std::vector<Example>> byKind;
    for (const Example& example : cases.examples) {
        byKind[cases.kindOf(example)].push_back(example);
    }
    ConstantBaseline baseline;
    std::map<std::string, std::vector<MetricRow>> partRows;
    for (const auto& [kind, examples] : byKind) {
        const BestHits best = bestHits(cases, examples,
                                       kind == SentenceKind::Response ? commonestResponses(cases, examples)
                                                                      : likeliestChoices(cases, pool, task),
                                       task);
        baseline.sentences.push_back(best.sentence);
        baseline.value += static_cast<double>(best.whole) / static_cast<double>(cases.examples.size());
        for (std::size_t part = 0; part < coherenceParts.size(); ++part) {
            if (coherenceParts.at(part).covers(kind)) {
                partRows[coherenceParts.at(part).name].push_back({.amount = static_cast<double>(best.byPart.at(part)),
                                                                  .count = static_cast<double>(examples.size())});
            }
        }
    }
    for (const auto& [name, rows] : partRows) {
        baseline.parts[name] = ratioOf(rows);
    }
    return baseline;
}

Metric coherence(const TextCases& cases, const std::vector<std::vector<Sample>>& samples,
                 const ConstantBaseline& baseline) {
    const auto hasVerdict = [](Verdict verdict) {
        return [verdict](const Judgement& judgement) { return judgement.verdict == verdict; };
    };
    Metric metric = summarise(metric_name::coherence, rowsWhere(cases, samples, hasVerdict(Verdict::Coherent)));
    metric.baseline = baseline.value;
    metric.parts = partsOfCoherence(cases, samples, baseline);
    metric.unreadable = ratioOf(rowsWhere(cases, samples, hasVerdict(Verdict::Unreadable)));
    metric.ambiguous =
        ratioOf(rowsWhere(cases, samples, [](const Judgement& judgement) { return judgement.isAmbiguous; }));
    metric.note =
        concat(formatPercent(*metric.unreadable), " of the samples are unreadable, and ",
               formatPercent(*metric.ambiguous), " are ambiguous. The baseline always writes ", baseline.quoted(), ".");
    return metric;
}

} // namespace statelens
