// A comparison of two runs as tables and as JSON.

#include "analysis/run_comparison.h"

namespace statelens {
namespace {

Json figuresToJson(const std::vector<PairedFigure>& figures, const char* key) {
    Json list = Json::array();
    for (const PairedFigure& figure : figures) {
        Json json{
            {key, figure.name}, {"a", figure.a.value}, {"b", figure.b.value}, {"difference", figure.difference.value}};
        putInterval(json, figure.difference.interval);
        json.update({{"n", figure.a.n}, {"transcripts", figure.a.transcripts}, {"note", adviceOn(figure.difference)}});
        if (!figure.a.matching.empty()) {
            json["matching"] = {{"a", figure.a.matching}, {"b", figure.b.matching}};
        }
        list.push_back(std::move(json));
    }
    return list;
}

} // namespace

TextTable tableOf(const std::vector<PairedFigure>& figures, const std::string& heading) {
    TextTable table{.header = {heading, "A", "B", "B − A", "95% interval", "n"}};
    for (const PairedFigure& figure : figures) {
        const std::optional<Bounds>& interval = figure.difference.interval;
        const std::string matching = figure.a.matching == figure.b.matching
                                         ? figure.a.matching
                                         : concat(figure.a.matching, ", ", figure.b.matching);
        table.rows.push_back(
            {matching.empty() ? figure.name : concat(figure.name, " (", matching, ")"),
             formatValue(figure.a, figure.a.value), formatValue(figure.b, figure.b.value),
             formatSigned(figure.a, figure.difference.value),
             interval ? concat(formatSigned(figure.a, interval->low), " to ", formatSigned(figure.a, interval->high))
                      : "none",
             concat(figure.a.n)});
    }
    return table;
}

TextTable tableOf(const std::vector<RunDisagreement>& disagreements, const Corpus& corpus) {
    TextTable table{.header = {"Transcript", "Step", "About", "Right", "True", "A", "B"}};
    for (const RunDisagreement& one : disagreements) {
        table.rows.push_back({corpus.transcripts[one.example.transcript].id, concat(one.example.step),
                              one.entity.empty() ? one.metric : one.entity, one.isARight ? "A" : "B", one.gold, one.a,
                              one.b});
    }
    return table;
}

Json toJson(const RunComparison& comparison, const Corpus& corpus) {
    Json json{{"metrics", figuresToJson(comparison.metrics, "metric")},
              {"by_attribute", figuresToJson(comparison.byAttribute, "attribute")},
              {"by_changes", figuresToJson(comparison.byChanges, "changes")},
              {"examples", Json::array()},
              {"warnings", toJson(comparison.warnings)}};
    for (Json& figure : json["by_changes"]) {
        figure["changes"] = std::stoull(figure["changes"].get<std::string>());
    }
    for (const RunDisagreement& one : comparison.disagreements) {
        json["examples"].push_back({{"transcript", corpus.transcripts[one.example.transcript].id},
                                    {"step", one.example.step},
                                    {"metric", one.metric},
                                    {"entity", one.entity.empty() ? Json() : Json(one.entity)},
                                    {"right", one.isARight ? "a" : "b"},
                                    {"gold", one.gold},
                                    {"a", one.a},
                                    {"b", one.b}});
    }
    return json;
}

} // namespace statelens
