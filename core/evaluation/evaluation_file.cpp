#include "evaluation/evaluation_file.h"
#include "corpus/state_json.h"

namespace statelens {
namespace {

constexpr int evaluationVersion = 2;

template <typename Number>
Json orNull(const std::optional<Number>& number) {
    return number ? Json(*number) : Json();
}

template <typename Number = double>
std::optional<Number> numberAt(const Json& json, const char* key) {
    return json.contains(key) && !json[key].is_null() ? std::optional(json[key].get<Number>()) : std::nullopt;
}

/// JSON has no infinity, which a perplexity can reach; it is written as null.
double finiteOrInfinite(const Json& number) {
    return number.is_null() ? std::numeric_limits<double>::infinity() : number.get<double>();
}

Json metricsToJson(const std::vector<Metric>& metrics, bool withRows) {
    Json byName = Json::object();
    for (const Metric& metric : metrics) {
        Json json{{"value", metric.value}};
        putInterval(json, metric.interval);
        json.update({{"n", metric.n},
                     {"baseline", orNull(metric.baseline)},
                     {"transcripts", metric.transcripts},
                     {"judge_version", metric.version.judge},
                     {"definition_version", metric.version.definition}});
        if (!metric.matching.empty()) {
            json["matching"] = metric.matching;
        }
        if (metric.seconds) {
            json.update({{"decoding", metric.decoding}, {"seconds", *metric.seconds}});
        }
        if (metric.unreadable) {
            json["unreadable"] = *metric.unreadable;
        }
        if (metric.ambiguous) {
            json["ambiguous"] = *metric.ambiguous;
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

Metric metricFrom(const std::string& name, const Json& stored) {
    std::vector<MetricRow> rows;
    for (const Json& row : stored.value("rows", Json::array())) {
        rows.push_back({row.at(0), row.at(1), finiteOrInfinite(row.at(2)), row.at(3)});
    }
    std::erase_if(rows, [](const MetricRow& row) { return !(row.count > 0); });
    Metric metric = rows.empty() ? Metric{name} : summarise(name, std::move(rows));
    if (metric.rows.empty() && numberAt(stored, "low")) {
        metric.interval = {stored.at("low").get<double>(), finiteOrInfinite(stored.at("high"))};
        metric.hasOldInterval = true;
    }
    metric.value = finiteOrInfinite(stored.at("value"));
    metric.n = stored.at("n");
    metric.baseline = numberAt(stored, "baseline");
    metric.unreadable = numberAt(stored, "unreadable");
    metric.ambiguous = numberAt(stored, "ambiguous");
    metric.matching = stored.value("matching", isAboutStates(name) ? "exact" : "");
    metric.decoding = stored.value("decoding", "");
    metric.seconds = numberAt(stored, "seconds");
    metric.note = stored.value("note", "");
    metric.version = {stored.value("judge_version", 1), stored.value("definition_version", 1)};
    const Json parts = stored.value("parts", Json::object());
    for (const auto& part : parts.items()) {
        metric.parts.push_back(metricFrom(part.key(), part.value()));
    }
    return metric;
}

} // namespace

Json toJson(const Evaluation& evaluation, bool withRows) {
    return {{"metrics", metricsToJson(evaluation.metrics, withRows)},
            {"contexts", evaluation.contexts},
            {"overlong_contexts", evaluation.overlongContexts},
            {"seen_in_training", orNull(evaluation.seenInTraining)},
            {"warnings", toJson(evaluation.warnings)},
            {"not_measured", evaluation.notMeasured}};
}

void writeEvaluation(const std::filesystem::path& file, const Evaluation& evaluation) {
    Json json = toJson(evaluation, true);
    json["layer"] = evaluation.layer;
    for (const ScoredState& state : evaluation.states) {
        json["states"].push_back(Json::array({state.transcript, state.step, factsToJson(state.facts)}));
    }
    writeVersionedFile(file, evaluationVersion, json, true);
}

Evaluation readEvaluation(const std::filesystem::path& file) {
    Evaluation evaluation;
    readVersionedFile(file, evaluationVersion, [&](const Json& json) {
        evaluation = {{},
                      json.at("contexts"),
                      json.at("overlong_contexts"),
                      numberAt<std::size_t>(json, "seen_in_training"),
                      warningsIn(json),
                      json.value("not_measured", std::map<std::string, std::string>()),
                      json.value("layer", "")};
        for (const Json& state : json.value("states", Json::array())) {
            evaluation.states.push_back({state.at(0), state.at(1), factsFromJson(state.at(2))});
        }
        for (const auto& item : json.at("metrics").items()) {
            evaluation.metrics.push_back(metricFrom(item.key(), item.value()));
        }
        if (!json.contains("warnings")) {
            addWarning(evaluation.warnings, {"cut_contexts", evaluation.overlongContexts,
                                             concat(evaluation.overlongContexts, " of ", evaluation.contexts,
                                                    " contexts are too long for the model, and keep only their end."),
                                             "Shorten or divide the transcripts."});
        }
    });
    if (evaluation.metrics.empty() && evaluation.notMeasured.empty()) {
        throw FileError(file, "is damaged: it holds no metric");
    }
    return evaluation;
}

} // namespace statelens
