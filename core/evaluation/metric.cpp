#include "evaluation/metric.h"

#include "support/files.h"
#include "support/random.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr int evaluationVersion = 1;
constexpr std::size_t resamples = 1000;

Json orNull(const std::optional<double>& number) {
    return number ? Json(*number) : Json();
}

std::optional<double> numberAt(const Json& json, const char* key) {
    return json.contains(key) && !json[key].is_null() ? std::optional(json[key].get<double>()) : std::nullopt;
}

/// JSON has no infinity, which a perplexity can reach; it is written as null.
double finiteOrInfinite(const Json& json, const char* key) {
    return json.at(key).is_null() ? std::numeric_limits<double>::infinity() : json[key].get<double>();
}

Json metricsToJson(const std::vector<Metric>& metrics, bool withRows) {
    Json byName = Json::object();
    for (const Metric& metric : metrics) {
        Json json{{"value", metric.value},
                  {"low", metric.low},
                  {"high", metric.high},
                  {"n", metric.n},
                  {"baseline", orNull(metric.baseline)}};
        if (metric.unreadable) {
            json["unreadable"] = *metric.unreadable;
        }
        if (!metric.note.empty()) {
            json["note"] = metric.note;
        }
        if (!metric.parts.empty()) {
            json["parts"] = metricsToJson(metric.parts, withRows);
        }
        for (std::size_t index = 0; withRows && index < metric.rows.size(); ++index) {
            const MetricRow& row = metric.rows[index];
            json["rows"].push_back(Json::array({row.transcript, row.step, row.amount, row.count}));
        }
        byName[metric.name] = std::move(json);
    }
    return byName;
}

std::vector<Metric> metricsFrom(const Json& byName) {
    std::vector<Metric> metrics;
    for (const auto& item : byName.items()) {
        const Json& stored = item.value();
        Metric metric{.name = item.key(),
                      .value = finiteOrInfinite(stored, "value"),
                      .low = finiteOrInfinite(stored, "low"),
                      .high = finiteOrInfinite(stored, "high"),
                      .n = stored.at("n"),
                      .baseline = numberAt(stored, "baseline"),
                      .unreadable = numberAt(stored, "unreadable"),
                      .note = stored.value("note", ""),
                      .parts = metricsFrom(stored.value("parts", Json::object()))};
        for (const Json& row : stored.at("rows")) {
            metric.rows.push_back({row.at(0), row.at(1), row.at(2), row.at(3)});
        }
        metrics.push_back(std::move(metric));
    }
    return metrics;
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

Metric summarise(std::string name, std::vector<MetricRow> rows) {
    std::erase_if(rows, [](const MetricRow& row) { return row.count == 0; });
    // The steps of one transcript are not independent, so whole transcripts are drawn.
    std::vector<MetricRow> transcripts;
    double count = 0;
    for (const MetricRow& row : rows) {
        if (transcripts.empty() || transcripts.back().transcript != row.transcript) {
            transcripts.push_back({.transcript = row.transcript, .count = 0});
        }
        transcripts.back().amount += row.amount;
        transcripts.back().count += row.count;
        count += row.count;
    }
    Random random = Random(0).fork("bootstrap");
    std::vector<double> ratios(resamples);
    for (double& ratio : ratios) {
        MetricRow sum{.count = 0};
        for (std::size_t draw = 0; draw < transcripts.size(); ++draw) {
            const MetricRow& drawn = random.pick(transcripts);
            sum.amount += drawn.amount;
            sum.count += drawn.count;
        }
        ratio = sum.amount / sum.count;
    }
    std::ranges::sort(ratios);
    const double value = ratioOf(transcripts);
    constexpr std::size_t tail = resamples / 40;
    return {.name = std::move(name),
            .value = value,
            .low = std::min(value, ratios[tail]),
            .high = std::max(value, ratios[resamples - 1 - tail]),
            .n = static_cast<std::size_t>(count),
            .rows = std::move(rows)};
}

bool isAboutStates(const std::string& metric) {
    return metric == "entity_accuracy" || metric == "world_accuracy" || metric == "nontrivial_accuracy" ||
           metric == "fact_f1";
}

std::string formatValue(const Metric& metric, double value) {
    return metric.name == "perplexity" ? formatFixed(value, 3) : formatPercent(value);
}

const Metric* Evaluation::find(const std::string& name) const {
    const auto found = std::ranges::find(metrics, name, &Metric::name);
    return found == metrics.end() ? nullptr : &*found;
}

Json toJson(const Evaluation& evaluation, bool withRows) {
    const Json metrics = metricsToJson(evaluation.metrics, withRows);
    return {
        {"metrics", metrics}, {"contexts", evaluation.contexts}, {"overlong_contexts", evaluation.overlongContexts}};
}

void writeEvaluation(const std::filesystem::path& file, const Evaluation& evaluation) {
    writeVersionedFile(file, evaluationVersion, toJson(evaluation, true), true);
}

Evaluation readEvaluation(const std::filesystem::path& file) {
    Evaluation evaluation;
    readVersionedFile(file, evaluationVersion, [&](const Json& json) {
        evaluation = {metricsFrom(json.at("metrics")), json.at("contexts"), json.at("overlong_contexts")};
    });
    return evaluation;
}

} // namespace statelens
