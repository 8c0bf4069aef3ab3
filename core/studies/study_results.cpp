#include "studies/study_results.h"

#include "evaluation/evaluation_file.h"
#include "evaluation/metric_warnings.h"

#include <algorithm>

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

std::int64_t stepsUpTo(const StageStore& store, const StudyPlan& plan, const std::string& key) {
    if (key.empty() || !store.run(key).isFinished()) {
        return 0;
    }
    return store.run(key).read().steps + stepsUpTo(store, plan, plan.stage(key).parent);
}

std::optional<Evaluation> readUnlessDamaged(const std::optional<std::filesystem::path>& file) {
    try {
        return file ? std::optional(readEvaluation(*file)) : std::nullopt;
    } catch (const NewerFormat&) {
        throw;
    } catch (const FileError&) {
        return std::nullopt;
    }
}

/// Such a warning counts what one model wrote, where the others count what the study's data holds.
bool isAboutOneRun(const Warning& warning) {
    return warning.kind == "cut_answers" || warning.kind == "none_passed" || warning.kind == "unchecked_samples";
}

/// A study shows the warnings of all its runs together, so each says whose it is.
Warnings withRunNamed(Warnings warnings, const StudyPlan& plan, const Cell& cell) {
    const auto isElsewhere = [&](const Cell& other) {
        return other.series == cell.series && other.seed == cell.seed && other.stage != cell.stage;
    };
    const bool hasPoints = !plan.x.empty() && std::ranges::any_of(plan.cells, isElsewhere);
    const std::string point = hasPoints ? concat(" at ", plainText(cell.variables.at(plan.x))) : "";
    for (Warning& warning : warnings) {
        if (isAboutOneRun(warning)) {
            warning.message = concat(cell.series, point, ", seed ", cell.seed, ": ", warning.message);
        }
    }
    return warnings;
}

Json tidyRow(const StudyPlan& plan, const ResultRow& row, const Metric& metric, const std::string& name) {
    Json json{
        {"study", plan.name}, {"series", row.cell.series}, {"method", row.cell.method}, {"control", row.cell.control}};
    for (const Cell& cell : plan.cells) {
        for (const auto& item : cell.variables.items()) {
            json[item.key()] = row.cell.variables.value(item.key(), Json());
        }
    }
    json.update(
        {{"seed", row.cell.seed}, {"split", plan.data.reportedSplit}, {"metric", name}, {"value", metric.value}});
    putInterval(json, metric.interval);
    json.update({{"n", metric.n},
                 {"baseline", metric.baseline ? Json(*metric.baseline) : Json()},
                 {"trained_examples", row.examples},
                 {"trained_steps", row.steps},
                 {"stage", row.cell.stage},
                 {"interval", metric.hasOldInterval ? "old bootstrap"
                              : metric.interval     ? "t over transcripts"
                                                    : "none"},
                 {"judge_version", row.usesJudge ? Json(metric.version.judge) : Json()},
                 {"ambiguous", metric.ambiguous ? Json(*metric.ambiguous) : Json()},
                 {"warnings", toJson(row.warnings)},
                 {"matching", metric.matching.empty() ? Json() : Json(metric.matching)},
                 {"decoding", metric.decoding.empty() ? Json() : Json(metric.decoding)},
                 {"seconds", metric.seconds ? Json(*metric.seconds) : Json()}});
    return json;
}

} // namespace

std::vector<ResultRow> readResults(const StageStore& store, const StudyPlan& plan, std::vector<std::string>* unserved) {
    std::vector<ResultRow> rows;
    for (const Cell& cell : plan.cells) {
        if (!store.run(cell.stage).isFinished()) {
            continue;
        }
        const RunRecord record = store.run(cell.stage).read();
        const World& world = worldOf(record);
        ResultRow row{.cell = cell,
                      .examples =
                          methodNamed(cell.method).trains() ? static_cast<std::int64_t>(record.train.examples) : 0,
                      .annotations = !methodNamed(cell.method).needsStates() ? record.annotations.value_or(0)
                                     : record.settings.annotations > 0       ? record.settings.annotations
                                                                             : record.annotations,
                      .steps = record.steps,
                      .totalSteps = stepsUpTo(store, plan, cell.stage)};
        for (const std::string& name : cell.metrics) {
            const auto evaluation = readUnlessDamaged(store.storedMetric(plan, cell.stage, cell.measurementOf(name)));
            if (evaluation && evaluation->notMeasured.contains(name) && unserved != nullptr) {
                unserved->push_back(
                    concat(cell.series, " has no ", name, ", since ", evaluation->notMeasured.at(name)));
            } else if (evaluation && !evaluation->metrics.empty()) {
                row.metric = evaluation->metrics.front();
                row.usesJudge = usesJudge(name, world);
                row.warnings = plan.warnings;
                addWarnings(row.warnings, record.warnings);
                // The measurement counts these anew for its own contexts.
                std::erase_if(row.warnings, [](const Warning& one) { return one.kind == "unanswered_steps"; });
                addWarnings(row.warnings, withRunNamed(warningsOf(*evaluation, world), plan, cell));
                rows.push_back(row);
            }
        }
    }
    return rows;
}

void mergeWarnings(Warnings& warnings, const Warnings& more) {
    for (const Warning& warning : more) {
        const auto same = std::ranges::find(warnings, warning.kind, &Warning::kind);
        if (same == warnings.end() || !warning.kind.starts_with("cut_") || isAboutOneRun(warning)) {
            addWarning(warnings, warning);
        } else if (warning.count > same->count) {
            *same = warning;
        }
    }
}

Warnings sharedWarnings(const ResultRows& rows) {
    Warnings warnings;
    for (const ResultRow* row : rows) {
        mergeWarnings(warnings, row->warnings);
    }
    std::erase_if(warnings, [](const Warning& warning) { return warning.kind == belowBaseline({}).kind; });
    return warnings;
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
            pointOf(cell, metric).stages.push_back(cell.stage);
        }
    }
    for (const ResultRow& row : rows) {
        pointOf(row.cell, row.metric.name).rows.push_back(&row);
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

TextTable tidyTable(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    const Json header = tidyRow(plan, {.cell = {.variables = Json::object()}}, {}, "");
    TextTable table;
    for (const auto& item : header.items()) {
        table.header.push_back(item.key());
    }
    for (Json& row : toJson(plan, rows)) {
        row["warnings"] = describe(warningsIn(row), " ");
        std::ranges::transform(row, std::back_inserter(table.rows.emplace_back()), plainText);
    }
    return table;
}

} // namespace statelens
