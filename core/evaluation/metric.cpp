#include "evaluation/metric.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

template <typename Transform>
std::vector<double> pseudoValues(const Metric& metric, const TranscriptPlaces& places, const Transform& transform) {
    std::vector<MetricRow> sums(places.size(), {.count = 0});
    MetricRow total{.count = 0};
    for (const MetricRow& row : metric.rows) {
        for (MetricRow* sum : {&sums[places.at(row.transcript)], &total}) {
            sum->amount += row.amount;
            sum->count += row.count;
        }
    }
    const double value = transform(total.amount / total.count);
    const auto count = static_cast<double>(sums.size());
    std::vector<double> scores;
    double meanWithout = 0;
    for (const MetricRow& sum : sums) {
        const double rest = total.count - sum.count;
        meanWithout += scores.emplace_back(rest > 0 ? transform((total.amount - sum.amount) / rest) : value) / count;
    }
    for (double& score : scores) {
        score = value + (count - 1) * (meanWithout - score);
    }
    return scores;
}

} // namespace

double ratioOf(const std::vector<MetricRow>& rows) {
    double amount = 0;
    double count = 0;
    for (const MetricRow& row : rows) {
        amount += row.amount;
        count += row.count;
    }
    return amount / count;
}

void addTranscriptsOf(const Metric& metric, TranscriptPlaces& places) {
    for (const MetricRow& row : metric.rows) {
        places.try_emplace(row.transcript, places.size());
    }
}

std::vector<double> scoresOf(const Metric& metric, const TranscriptPlaces& places) {
    return pseudoValues(metric, places, [&](double ratio) { return metric.isPerplexity() ? std::exp(ratio) : ratio; });
}

Metric summarise(std::string name, std::vector<MetricRow> rows) {
    std::erase_if(rows, [](const MetricRow& row) { return row.count == 0; });
    Metric metric{.name = std::move(name), .rows = std::move(rows)};
    metric.value = ratioOf(metric.rows);
    for (const MetricRow& row : metric.rows) {
        metric.n += static_cast<std::size_t>(row.count);
    }
    // The steps of one transcript are not independent, so whole transcripts are the unit.
    TranscriptPlaces places;
    addTranscriptsOf(metric, places);
    metric.transcripts = places.size();
    metric.interval =
        estimateOf({pseudoValues(metric, places, std::identity())}, metric.isPerplexity() ? anyNumber : metric.range())
            .interval;
    if (metric.isPerplexity()) {
        metric.value = std::exp(metric.value);
    }
    if (metric.interval) {
        const auto [low, high] = *metric.interval;
        // Rounding must not leave the value a hair outside.
        metric.interval = {std::min(metric.value, metric.isPerplexity() ? std::exp(std::max(0.0, low)) : low),
                           std::max(metric.value, metric.isPerplexity() ? std::exp(high) : high)};
    }
    return metric;
}

bool isAboutStates(const std::string& metric) {
    return kindOfMetric(metric).needs == Service::States;
}

std::string formatValue(const Metric& metric, double value) {
    return metric.isLoss() ? formatFixed(value, 3) : formatPercent(value);
}

std::string formatSigned(const Metric& metric, double value) {
    // A sum of differences can miss zero by a rounding error.
    value = std::abs(value) < 1e-12 ? 0 : value;
    return (value > 0 ? "+" : "") + formatValue(metric, value);
}

std::string formatInterval(const Metric& metric, const std::optional<Bounds>& interval) {
    return interval ? formatValue(metric, interval->low) + " to " + formatValue(metric, interval->high) : "none";
}

void putInterval(Json& json, const std::optional<Bounds>& interval) {
    json["low"] = interval ? Json(interval->low) : Json();
    json["high"] = interval ? Json(interval->high) : Json();
}

const Metric* Evaluation::find(const std::string& name) const {
    const auto found = std::ranges::find(metrics, name, &Metric::name);
    return found == metrics.end() ? nullptr : &*found;
}

std::vector<std::string> notesOf(const Evaluation& evaluation) {
    std::vector<std::string> notes;
    std::string matching;
    for (const Metric& metric : evaluation.metrics) {
        matching = metric.matching.empty() ? matching : metric.matching;
        if (!metric.note.empty()) {
            notes.push_back(concat(metric.name, ": ", metric.note));
        }
    }
    if (!matching.empty()) {
        notes.emplace_back(
            matching == "loose"
                ? "States are scored by loose matching, which ignores case, articles, spacing and final punctuation."
                : "States are scored by exact matching.");
    }
    std::map<std::string, std::vector<std::string>> byReason;
    for (const auto& [metric, reason] : evaluation.notMeasured) {
        byReason[reason].push_back(metric);
    }
    for (const auto& [reason, metrics] : byReason) {
        notes.push_back(concat("Not measured: ", join(metrics, ", "), ", since ", reason, "."));
    }
    return notes;
}

} // namespace statelens
