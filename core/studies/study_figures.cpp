#include "studies/study_figures.h"
#include "evaluation/metric_warnings.h"
#include "evaluation/operation_parts.h"
#include "studies/comparisons.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

namespace statelens {
namespace {

constexpr std::string_view openingControl = ", by the opening state";

/// Adds a point for the control of each decoding that has one. `rows` keeps what those point to.
std::vector<ResultPoint> withDecodingControls(const std::vector<ResultPoint>& points, std::deque<ResultRow>& rows) {
    std::vector<ResultPoint> all;
    for (const ResultPoint& point : points) {
        ResultPoint control{concat(point.series, openingControl), point.label, point.metric, point.x, {}, point.stages};
        for (const ResultRow* row : point.rows) {
            const std::vector<Metric>& parts = row->metric.parts;
            if (const auto part = std::ranges::find(parts, openingPart, &Metric::name); part != parts.end()) {
                control.rows.push_back(&rows.emplace_back(ResultRow{.cell = row->cell, .metric = *part}));
                rows.back().metric.baseline = row->metric.baseline;
            }
        }
        all.push_back(point);
        if (!control.rows.empty()) {
            all.push_back(std::move(control));
        }
    }
    return all;
}

FigurePoint drawnPoint(const ResultPoint& point) {
    const Estimate mean = meanOf(point.rows);
    FigurePoint drawn{.x = point.x,
                      .value = mean.value,
                      .planned = point.stages.size(),
                      .interval = mean.interval,
                      .warnings = sharedWarnings(point.rows)};
    double squares = 0;
    for (const ResultRow* row : point.rows) {
        const Metric& metric = row->metric;
        drawn.replicates.push_back({row->cell.seed, row->cell.stage, metric.value, metric.interval, metric.n,
                                    row->cell.measurementOf(point.metric), metric.name});
        squares += std::pow(metric.value - mean.value, 2);
    }
    const auto count = static_cast<double>(point.rows.size());
    const double error = count > 1 ? std::sqrt(squares / (count - 1) / count) : 0;
    const Bounds band = count == 1 && mean.interval ? *mean.interval : Bounds{mean.value - error, mean.value + error};
    drawn.low = band.low;
    drawn.high = band.high;
    return drawn;
}

/// A control is meant to learn nothing, so only the other series are held against the baseline.
void addWarningsOfPoints(Figure& figure, const std::vector<std::string>& below) {
    for (const FigureSeries& series : figure.series) {
        for (const FigurePoint& point : series.points) {
            Warnings others = point.warnings;
            std::erase_if(others, [](const Warning& warning) { return warning.kind == belowBaseline({}).kind; });
            mergeWarnings(figure.warnings, others);
        }
    }
    addWarning(figure.warnings, belowBaseline(below));
}

/// Exact matching is the rule for a study, so the title names only the loose one.
void nameMatching(Figure& figure, const std::vector<ResultPoint>& points) {
    std::set<std::string> loose;
    bool hasExact = false;
    for (const ResultPoint& point : points) {
        for (const ResultRow* row : point.rows) {
            hasExact = hasExact || row->metric.matching == "exact";
            if (row->metric.matching == "loose") {
                loose.insert(point.label);
            }
        }
    }
    if (!loose.empty()) {
        figure.title += hasExact ? " (partly loose matching)" : " (loose matching)";
    }
    addWarning(figure.warnings, {"unequal_matching", hasExact ? loose.size() : 0,
                                 concat("The states of ", join({loose.begin(), loose.end()}, ", "),
                                        " are matched loosely, and the others exactly."),
                                 R"(Give "matching" among the study's settings.)"});
}

Figure figureOf(const StudyPlan& plan, const FigureSpec& spec, std::vector<ResultPoint> points) {
    const MetricKind kind = kindOfMetric(spec.metric);
    const auto field = std::ranges::find(settingFields(), plan.x, &SettingField::name);
    Figure figure{.title = spec.title.empty() ? kind.title : spec.title,
                  .metric = spec.metric,
                  .xLabel = field == settingFields().end() ? "" : field->label,
                  .yLabel = kind.title,
                  .isShare = !kind.isLoss,
                  .shadeGap = spec.shadeGap,
                  .floorLabel = kind.baselineTitle};
    const auto placeOf = [&](const ResultPoint& point) {
        return std::ranges::find(spec.series, point.label) - spec.series.begin();
    };
    std::erase_if(points, [&](const ResultPoint& point) {
        return point.metric != spec.metric || (!spec.series.empty() && placeOf(point) == std::ssize(spec.series));
    });
    std::ranges::stable_sort(points, {}, [&](const ResultPoint& point) { return std::pair(placeOf(point), point.x); });
    std::set<double> xs;
    std::size_t mostCases = 0;
    std::vector<std::string> below;
    for (const ResultPoint& point : points) {
        xs.insert(point.x);
        auto series = std::ranges::find(figure.series, point.series, &FigureSeries::label);
        if (series == figure.series.end()) {
            const bool isControl = point.series.ends_with(openingControl) ||
                                   !std::ranges::find(plan.cells, point.label, &Cell::series)->control.empty();
            series = figure.series.insert(series, {point.series, isControl});
        }
        // A series whose stages are the same everywhere does not depend on what the axis varies.
        const auto isElsewhere = [&](const ResultPoint& other) {
            return other.series == point.series && &other != &point;
        };
        series->isReference =
            std::ranges::any_of(points, isElsewhere) && std::ranges::none_of(points, [&](const ResultPoint& other) {
                return isElsewhere(other) && other.stages != point.stages;
            });
        if (point.rows.empty()) {
            continue;
        }
        FigurePoint& drawn = series->points.emplace_back(drawnPoint(point));
        // A series that lacks some answers has the baseline of its own contexts.
        if (const Metric& metric = point.rows[0]->metric; metric.n >= mostCases) {
            mostCases = metric.n;
            figure.floor = metric.baseline;
        }
        if (const auto baseline = point.rows[0]->metric.baseline; baseline && drawn.value < *baseline - 1e-9) {
            const std::string name =
                concat(point.series, plan.x.empty() || series->isReference ? "" : concat(" at ", point.x), " in ",
                       spec.metric);
            addWarning(drawn.warnings, belowBaseline({name}));
            if (!series->dashed && std::ranges::count(below, name) == 0) {
                below.push_back(name);
            }
        }
    }
    addWarningsOfPoints(figure, below);
    nameMatching(figure, points);
    figure.xs.assign(xs.begin(), xs.end());
    figure.isLogarithmic = !xs.empty() && *xs.begin() > 0 && plan.x != "state-weight" && plan.x != "probe-layer";
    return figure;
}

/// Each series becomes two, of changed and of unchanged entities, with a point for each number of operations.
Figure figureOverOperations(const StudyPlan& plan, const FigureSpec& spec, const std::vector<ResultPoint>& whole) {
    std::deque<ResultRow> partRows;
    std::map<std::pair<std::size_t, OperationGroup>, ResultPoint> parts; // by the whole point's place
    std::map<OperationGroup, double> guesses;
    for (std::size_t place = 0; place < whole.size(); ++place) {
        const ResultPoint& point = whole[place];
        const std::string series = concat(point.series, plan.x.empty() ? "" : concat(" at ", point.x));
        for (const ResultRow* row : point.metric == spec.metric ? point.rows : ResultRows()) {
            for (const Metric& part : row->metric.parts) {
                const OperationGroup group = operationGroupOf(part.name).value();
                ResultRow& own =
                    partRows.emplace_back(ResultRow{.cell = row->cell, .metric = part, .warnings = row->warnings});
                own.metric.matching = row->metric.matching;
                guesses[group] = std::exchange(own.metric.baseline, std::nullopt).value_or(0);
                const ResultPoint blank{concat(series, group.isChanged ? ", changed" : ", unchanged"),
                                        point.label,
                                        point.metric,
                                        static_cast<double>(group.operations),
                                        {},
                                        point.stages};
                parts.try_emplace({place, group}, blank).first->second.rows.push_back(&own);
            }
        }
    }
    std::vector<ResultPoint> points;
    points.reserve(parts.size());
    for (auto& [key, point] : parts) {
        points.push_back(std::move(point));
    }
    Figure figure = figureOf(plan, spec, std::move(points));
    figure.xLabel = "Operations on the box";
    figure.isLogarithmic = false;
    for (FigureSeries& series : figure.series) {
        series.isReference = false;
    }
    for (const auto& [group, chance] : guesses) {
        const std::string label = group.isChanged ? "Random guess, changed" : "Random guess, unchanged";
        if (figure.series.empty() || figure.series.back().label != label) {
            figure.series.push_back({label, true});
        }
        figure.series.back().points.push_back({static_cast<double>(group.operations), chance, chance, chance});
    }
    return figure;
}

} // namespace

std::vector<Figure> figuresOf(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    std::deque<ResultRow> controls;
    const std::vector<ResultPoint> points = withDecodingControls(pointsOf(plan, rows), controls);
    std::vector<Figure> figures;
    for (const FigureSpec& spec : plan.figures) {
        Figure figure = spec.isOverOperations ? figureOverOperations(plan, spec, points) : figureOf(plan, spec, points);
        if (!figure.series.empty()) {
            figures.push_back(std::move(figure));
        }
    }
    return figures;
}

std::string describe(const Figure& figure, const FigurePoint& point) {
    const Metric metric{figure.metric};
    return concat(formatValue(metric, point.value),
                  point.replicates.size() > 1 ? " ± " + formatValue(metric, point.high - point.value) : "", " (",
                  point.interval ? formatInterval(metric, point.interval) : "no interval", ")",
                  point.replicates.size() < point.planned ? concat(", ", point.replicates.size(), " of ", point.planned)
                                                          : "");
}

} // namespace statelens
