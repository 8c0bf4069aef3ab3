#include "studies/exchange_rate.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace statelens {
namespace {

/// How many of a subset's examples a run can use depends on its method and seed: a last step has no next sentence.
std::int64_t trainingSize(const StudyPlan& plan, const ResultRow& row) {
    const std::int64_t subset = plan.stage(row.cell.stage).settings.trainExamples;
    return subset > 0 ? subset : row.examples;
}

/// By size, the mean over the distinct runs.
std::map<std::int64_t, double> textOnlyCurve(const StudyPlan& plan, const std::vector<ResultRow>& rows,
                                             const std::string& metric) {
    std::map<std::int64_t, std::map<std::string, double>> runs;
    for (const ResultRow& row : rows) {
        if (row.cell.method == "text" && row.cell.control.empty() && row.metric.name == metric) {
            runs[trainingSize(plan, row)][row.cell.stage] = row.metric.value;
        }
    }
    std::map<std::int64_t, double> curve;
    for (const auto& [size, values] : runs) {
        for (const auto& entry : values) {
            curve[size] += entry.second / static_cast<double>(values.size());
        }
    }
    return curve;
}

std::pair<double, ExchangeRate::Bound> sizeReaching(const std::map<std::int64_t, double>& curve, double value) {
    const auto above = std::ranges::find_if(curve, [&](const auto& entry) { return entry.second >= value; });
    if (above == curve.end()) {
        return {curve.rbegin()->first, ExchangeRate::Bound::AboveRange};
    }
    if (above == curve.begin()) {
        return {above->first, above->second == value ? ExchangeRate::Bound::Within : ExchangeRate::Bound::BelowRange};
    }
    const auto below = std::prev(above);
    const double share = (value - below->second) / (above->second - below->second);
    return {std::exp(std::lerp(std::log(below->first), std::log(above->first), share)), ExchangeRate::Bound::Within};
}

/// Further steps gain something by themselves, which is not the annotations' worth.
ExchangeRate rateOf(const StudyPlan& plan, const ResultPoint& point, const std::vector<ResultPoint>& points,
                    const std::map<std::int64_t, double>& curve) {
    const ResultRow& row = *point.rows[0];
    const auto control = std::ranges::find_if(points, [&](const ResultPoint& other) {
        return other.metric == point.metric && !other.rows.empty() && other.rows[0]->cell.control == "equal-steps" &&
               other.rows[0]->cell.variables == row.cell.variables;
    });
    const bool hasControl = control != points.end();
    const std::int64_t examples = trainingSize(plan, row);
    const double start = hasControl ? sizeReaching(curve, control->value).first : static_cast<double>(examples);
    const auto [size, bound] = sizeReaching(curve, point.value);
    return {point.series, point.metric, examples, row.annotations, size - start, bound, hasControl};
}

} // namespace

std::vector<ExchangeRate> exchangeRates(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    const std::vector<ResultPoint> points = pointsOf(plan, rows);
    std::vector<ExchangeRate> rates;
    for (const std::string metric : {"coherence", "contrastive_accuracy", "valid_next_sentence"}) {
        const auto curve = textOnlyCurve(plan, rows, metric);
        if (curve.size() < 2 || !rates.empty()) {
            continue;
        }
        for (const ResultPoint& point : points) {
            const ResultRow* row = point.rows.empty() || point.metric != metric ? nullptr : point.rows[0];
            if (row != nullptr && methodNamed(row->cell.method).stateTerm() != nullptr && row->cell.control.empty()) {
                rates.push_back(rateOf(plan, point, points, curve));
            }
        }
    }
    return rates;
}

std::string describe(const ExchangeRate& rate) {
    using enum ExchangeRate::Bound;
    const std::string start =
        concat(rate.series, ": in ", rate.metric, rate.isOverEqualSteps ? " and for equal steps, " : ", ",
               rate.annotations, " annotations among ", rate.examples, " examples ");
    const long count = std::lround(rate.moreExamples);
    if (rate.bound == AboveRange) {
        return start + (count > 0 ? concat("were worth more than ", count,
                                           " more text examples, where the text-only curve ends.")
                                  : "beat every text-only run, so the curve cannot say by how much.");
    }
    if (rate.bound == BelowRange) {
        return start + "fell below the smallest text-only run.";
    }
    // An interpolation is not good to the last digit.
    const long rounded = 10 * std::lround(rate.moreExamples / 10);
    return start + (rounded == 0 ? "were worth about nothing."
                                 : concat("were worth about ", std::abs(rounded), rounded < 0 ? " fewer" : " more",
                                          " text examples."));
}

} // namespace statelens
