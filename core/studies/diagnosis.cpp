#include "studies/diagnosis.h"

#include "support/random.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

constexpr double rightEnough = 0.9;
constexpr double worthwhileGain = 0.02;
constexpr double farBelow = -0.1;

using Rows = std::vector<const ResultRow*>;

/// A metric's amounts and counts by transcript.
using Sums = std::vector<std::pair<double, double>>;

Sums sumsOf(const Metric& metric, const std::map<std::string, std::size_t>& places) {
    Sums sums(places.size());
    for (const MetricRow& row : metric.rows) {
        auto& [amount, count] = sums[places.at(row.transcript)];
        amount += row.amount;
        count += row.count;
    }
    return sums;
}

double ratioOver(const Sums& sums, const std::vector<std::size_t>& transcripts) {
    double amount = 0;
    double count = 0;
    for (const std::size_t place : transcripts) {
        amount += sums[place].first;
        count += sums[place].second;
    }
    return count == 0 ? 0 : amount / count;
}

Rows rowsOf(const std::vector<ResultRow>& rows, const std::string& method, const std::string& control,
            std::initializer_list<const char*> metrics) {
    Rows chosen;
    for (const std::string_view metric : metrics) {
        for (const ResultRow& row : rows) {
            const bool isFirstPoint = chosen.empty() || (row.cell.variables == chosen[0]->cell.variables &&
                                                         row.cell.series == chosen[0]->cell.series);
            if (row.cell.method == method && row.cell.control == control && row.metric.name == metric && isFirstPoint) {
                chosen.push_back(&row);
            }
        }
        if (!chosen.empty()) {
            break;
        }
    }
    return chosen;
}

Question gainQuestion(std::string name, std::string measure, const Interval& gain) {
    const Answer answer = gain.low > 0 && gain.value >= worthwhileGain ? Answer::Yes
                          : gain.high < worthwhileGain                 ? Answer::No
                                                                       : Answer::Inconclusive;
    return {std::move(name), std::move(measure), gain, answer};
}

bool isTrivial(const Rows& rows) {
    const std::optional<double> baseline = rows[0]->metric.baseline;
    const std::optional<Interval> score = pairedDifference(rows, {});
    return baseline && score && score->low <= *baseline;
}

} // namespace

std::string_view nameOf(Answer answer) {
    return answer == Answer::Yes ? "yes" : answer == Answer::No ? "no" : "inconclusive";
}

std::optional<Interval> pairedDifference(const Rows& a, const Rows& b) {
    constexpr std::size_t resamples = 1000;
    std::map<std::string, std::size_t> places;
    for (const Rows* side : {&a, &b}) {
        for (const ResultRow* row : *side) {
            for (const MetricRow& part : row->metric.rows) {
                places.emplace(part.transcript, places.size());
            }
        }
    }
    std::vector<std::pair<Sums, Sums>> pairs;
    for (const ResultRow* row : a) {
        const auto other = std::ranges::find(b, row->cell.seed, [](const ResultRow* one) { return one->cell.seed; });
        if (b.empty() || other != b.end()) {
            pairs.emplace_back(sumsOf(row->metric, places),
                               b.empty() ? Sums(places.size()) : sumsOf((*other)->metric, places));
        }
    }
    if (pairs.empty()) {
        return std::nullopt;
    }
    // A perplexity's rows hold losses.
    const auto valueOver = [isPerplexity = a.front()->metric.name == "perplexity"](const Sums& sums,
                                                                                   const auto& transcripts) {
        return isPerplexity ? std::exp(ratioOver(sums, transcripts)) : ratioOver(sums, transcripts);
    };
    Random random = Random(0).fork("paired");
    std::vector<double> means(resamples + 1);
    for (double& mean : means) {
        // The first is not resampled, and gives the value itself.
        const bool isActual = &mean == means.data();
        std::vector<std::size_t> transcripts;
        while (transcripts.size() < places.size()) {
            transcripts.push_back(isActual ? transcripts.size() : random.below(places.size()));
        }
        for (const auto& own : pairs) {
            const auto& [first, second] = isActual ? own : random.pick(pairs);
            mean += (valueOver(first, transcripts) - (b.empty() ? 0 : valueOver(second, transcripts))) /
                    static_cast<double>(pairs.size());
        }
    }
    std::sort(means.begin() + 1, means.end());
    return Interval{means[0], means[1 + resamples / 40], means[resamples - resamples / 40]};
}

std::optional<Diagnosis> diagnose(const std::vector<ResultRow>& rows) {
    const auto ofStates = [&](const char* method, const char* control) {
        return rowsOf(rows, method, control, {"entity_accuracy", "fact_f1"});
    };
    const auto ofText = [&](const char* method) {
        return rowsOf(rows, method, "", {"contrastive_accuracy", "coherence"});
    };
    const auto difference = [](const Rows& a, const Rows& b) {
        return b.empty() ? std::nullopt : pairedDifference(a, b);
    };
    const Rows probes = ofStates("probe", "");
    const auto accuracy = pairedDifference(probes, {});
    const auto overRandom = difference(probes, ofStates("probe", "random-encoder"));
    const Rows bounds = ofStates("upper-bound", "");
    const auto gap = difference(bounds, probes);
    const auto use = difference(ofText("state-to-text"), ofText("text"));
    if (!accuracy || !overRandom || !gap || !use) {
        return std::nullopt;
    }
    const std::string& metric = probes[0]->metric.name;
    Diagnosis diagnosis{
        {{"inferred wrongly", "the probe's " + metric, *accuracy,
          accuracy->high < rightEnough   ? Answer::Yes
          : accuracy->low >= rightEnough ? Answer::No
                                         : Answer::Inconclusive},
         gainQuestion("fixable", "the upper bound's gain over the probe", *gap),
         gainQuestion("useful",
                      "the gain in " + ofText("text")[0]->metric.name + " from reading the state instead of the text",
                      *use)},
        overRandom->value < farBelow && overRandom->high < 0};
    const auto count = [&](Answer answer) {
        return std::ranges::count(diagnosis.questions, answer, &Question::answer);
    };
    diagnosis.isUpperBoundTrivial = isTrivial(bounds);
    diagnosis.isTextTrivial = isTrivial(ofText("text")) && isTrivial(ofText("state-to-text"));
    if (!diagnosis.isEncoderCollapsed && !diagnosis.isUpperBoundTrivial && !diagnosis.isTextTrivial) {
        diagnosis.isWorthAnnotating = count(Answer::No) > 0             ? Answer::No
                                      : count(Answer::Inconclusive) > 0 ? Answer::Inconclusive
                                                                        : Answer::Yes;
    }
    return diagnosis;
}

std::vector<std::string> describe(const Diagnosis& diagnosis) {
    std::vector<std::string> lines;
    for (const auto& [name, measure, interval, answer] : diagnosis.questions) {
        lines.push_back(concat("Are states ", name, "? ", nameOf(answer), ": ", measure, " is ",
                               formatPercent(interval.value), " (", formatPercent(interval.low), " to ",
                               formatPercent(interval.high), ")."));
    }
    if (diagnosis.isEncoderCollapsed) {
        lines.emplace_back("The probe is far below its random-encoder control, so the text-only run's encoder has "
                           "collapsed. Lower its learning rate, or denoise for longer, before trusting these answers.");
    }
    if (diagnosis.isUpperBoundTrivial) {
        lines.emplace_back("The upper bound does not clearly beat the trivial baseline, so these answers say little "
                           "about the data. Train for longer, on more annotations, or from a pretrained model.");
    }
    if (diagnosis.isTextTrivial) {
        lines.emplace_back("Neither model of the next sentence clearly beats the trivial baseline, so they cannot show "
                           "whether states are useful. Use more text, or a pretrained model.");
    }
    lines.push_back(concat("Is annotating more worth it? ", nameOf(diagnosis.isWorthAnnotating), "."));
    return lines;
}

} // namespace statelens
