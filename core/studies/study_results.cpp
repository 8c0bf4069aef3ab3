#include "studies/study_results.h"
#include "support/text_table.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

/// The settings that differ between points with the same x, and so tell curves apart.
std::vector<std::string> curveSettings(const StudyPlan& plan) {
    std::map<Json, Json> firstAtX;
    std::vector<std::string> names;
    for (const Cell& cell : plan.cells) {
        const Json& first = firstAtX.emplace(cell.variables.value(plan.x, Json()), cell.variables).first->second;
        for (const auto& item : cell.variables.items()) {
            if (first.value(item.key(), Json()) != item.value() && std::ranges::count(names, item.key()) == 0) {
                names.push_back(item.key());
            }
        }
    }
    return names;
}

void summarise(ResultPoint& point) {
    const auto count = static_cast<double>(point.rows.size());
    double squares = 0;
    for (const ResultRow* row : point.rows) {
        point.value += row->metric.value / count;
    }
    for (const ResultRow* row : point.rows) {
        squares += std::pow(row->metric.value - point.value, 2);
    }
    const double error = count > 1 ? std::sqrt(squares / (count - 1) / count) : 0;
    point.low = count == 1 ? point.rows[0]->metric.low : point.value - error;
    point.high = count == 1 ? point.rows[0]->metric.high : point.value + error;
}

Json tidyRow(const StudyPlan& plan, const ResultRow& row, const Metric& metric, const std::string& name) {
    Json json{
        {"study", plan.name}, {"series", row.cell.series}, {"method", row.cell.method}, {"control", row.cell.control}};
    for (const Cell& cell : plan.cells) {
        for (const auto& item : cell.variables.items()) {
            json[item.key()] = row.cell.variables.value(item.key(), Json());
        }
    }
    json.update({{"seed", row.cell.seed},
                 {"split", plan.data.reportedSplit},
                 {"metric", name},
                 {"value", metric.value},
                 {"low", metric.low},
                 {"high", metric.high},
                 {"n", metric.n},
                 {"baseline", metric.baseline ? Json(*metric.baseline) : Json()},
                 {"trained_examples", row.examples},
                 {"trained_steps", row.steps},
                 {"stage", row.cell.stage}});
    return json;
}

} // namespace

std::vector<ResultRow> readResults(const StageStore& store, const StudyPlan& plan) {
    std::vector<ResultRow> rows;
    for (const Cell& cell : plan.cells) {
        if (!store.run(cell.stage).isFinished()) {
            continue;
        }
        const RunRecord record = store.run(cell.stage).read();
        const auto examples = static_cast<std::int64_t>(record.train.examples);
        const std::int64_t annotations = !methodNamed(cell.method).needsStates() ? 0
                                         : record.settings.annotations > 0       ? record.settings.annotations
                                                                                 : examples;
        for (const std::string& name : cell.metrics) {
            if (const auto file = store.metric(plan, cell.stage, name); std::filesystem::exists(file)) {
                rows.push_back({cell, readEvaluation(file).metrics.at(0), examples, annotations, record.steps});
            }
        }
    }
    return rows;
}

std::vector<ResultPoint> pointsOf(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    const std::vector<std::string> settings = curveSettings(plan);
    std::vector<ResultPoint> points;
    const auto pointOf = [&](const Cell& cell, const std::string& metric) -> ResultPoint& {
        std::string series = cell.series;
        for (const std::string& name : settings) {
            series += concat(", ", name, " ", plainText(cell.variables.value(name, Json())));
        }
        const double x = plan.x.empty() ? 0 : cell.variables.at(plan.x).get<double>();
        const auto found = std::ranges::find_if(points, [&](const ResultPoint& point) {
            return point.x == x && point.metric == metric && point.series == series;
        });
        return found != points.end() ? *found : points.emplace_back(ResultPoint{series, cell.series, metric, x});
    };
    for (const Cell& cell : plan.cells) {
        for (const std::string& metric : cell.metrics) {
            ++pointOf(cell, metric).planned;
        }
    }
    for (const ResultRow& row : rows) {
        pointOf(row.cell, row.metric.name).rows.push_back(&row);
    }
    for (ResultPoint& point : points) {
        summarise(point);
    }
    return points;
}

Json toJson(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    Json table = Json::array();
    for (const ResultRow& row : rows) {
        table.push_back(tidyRow(plan, row, row.metric, row.metric.name));
        for (const Metric& part : row.metric.parts) {
            table.push_back(tidyRow(plan, row, part, row.metric.name + "." + part.name));
        }
    }
    return table;
}

std::string toCsv(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    const Json header = tidyRow(plan, {.cell = {.variables = Json::object()}}, {}, "");
    TextTable table;
    for (const auto& item : header.items()) {
        table.header.push_back(item.key());
    }
    for (const Json& row : toJson(plan, rows)) {
        std::ranges::transform(row, std::back_inserter(table.rows.emplace_back()), plainText);
    }
    return toCsv(table);
}

} // namespace statelens
