#include "studies/study_figures.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

/// How a metric and its baseline are called on a figure.
std::pair<std::string, std::string> labelsOf(const std::string& metric) {
    static const std::map<std::string, std::pair<std::string, std::string>> labels{
        {"perplexity", {"Perplexity", ""}},
        {"entity_accuracy", {"Entity accuracy", "Copy the opening"}},
        {"world_accuracy", {"World accuracy", "Copy the opening"}},
        {"nontrivial_accuracy", {"Non-trivial accuracy", "Commonest state"}},
        {"fact_f1", {"Fact F1", "Commonest facts"}},
        {"contrastive_accuracy", {"Contrastive accuracy", "Chance"}},
        {"coherence", {"Coherent samples", "Best constant sentence"}},
        {"recall", {"Recall of valid actions", ""}},
        {"valid_next_sentence", {"Valid next sentence", "Any sentence of the pool"}}};
    return labels.contains(metric) ? labels.at(metric) : std::pair(metric, std::string());
}

Figure figureOf(const StudyPlan& plan, const FigureSpec& spec, std::vector<ResultPoint> points) {
    const auto [yLabel, floorLabel] = labelsOf(spec.metric);
    const auto field = std::ranges::find(settingFields(), plan.x, &SettingField::name);
    Figure figure{.title = spec.title.empty() ? yLabel : spec.title,
                  .metric = spec.metric,
                  .xLabel = field == settingFields().end() ? "" : field->label,
                  .yLabel = yLabel,
                  .isShare = spec.metric != "perplexity",
                  .shadeGap = spec.shadeGap,
                  .floorLabel = floorLabel};
    const auto placeOf = [&](const ResultPoint& point) {
        return std::ranges::find(spec.series, point.label) - spec.series.begin();
    };
    std::erase_if(points, [&](const ResultPoint& point) {
        return point.metric != spec.metric || (!spec.series.empty() && placeOf(point) == std::ssize(spec.series));
    });
    std::ranges::stable_sort(points, {}, [&](const ResultPoint& point) { return std::pair(placeOf(point), point.x); });
    std::set<double> xs;
    for (const ResultPoint& point : points) {
        xs.insert(point.x);
        auto series = std::ranges::find(figure.series, point.series, &FigureSeries::label);
        if (series == figure.series.end()) {
            const bool isControl = !std::ranges::find(plan.cells, point.label, &Cell::series)->control.empty();
            series = figure.series.insert(series, {point.series, isControl});
        }
        if (!point.rows.empty()) {
            FigurePoint& drawn = series->points.emplace_back(
                FigurePoint{point.x, point.value, point.low, point.high, {}, point.planned});
            for (const ResultRow* row : point.rows) {
                const Metric& metric = row->metric;
                drawn.replicates.push_back(
                    {row->cell.seed, row->cell.stage, metric.value, metric.low, metric.high, metric.n});
            }
            series->isReference =
                series->points.size() > 1 && std::ranges::all_of(series->points, [&](const FigurePoint& other) {
                    return other.replicates.front() == drawn.replicates.front();
                });
            figure.floor = point.rows[0]->metric.baseline;
        }
    }
    figure.xs.assign(xs.begin(), xs.end());
    figure.isLogarithmic = !xs.empty() && *xs.begin() > 0 && plan.x != "state-weight" && plan.x != "probe-layer";
    return figure;
}

} // namespace

std::vector<Figure> figuresOf(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    const std::vector<ResultPoint> points = pointsOf(plan, rows);
    std::vector<Figure> figures;
    for (const FigureSpec& spec : plan.figures) {
        if (Figure figure = figureOf(plan, spec, points); !figure.series.empty()) {
            figures.push_back(std::move(figure));
        }
    }
    return figures;
}

std::string describe(const Figure& figure, const FigurePoint& point) {
    const auto text = [&](double value) { return formatValue({figure.metric}, value); };
    return concat(text(point.value),
                  point.replicates.size() > 1 ? " ± " + text(point.high - point.value)
                                              : concat(" (", text(point.low), " to ", text(point.high), ")"),
                  point.replicates.size() < point.planned ? concat(", ", point.replicates.size(), " of ", point.planned)
                                                          : "");
}

} // namespace statelens
