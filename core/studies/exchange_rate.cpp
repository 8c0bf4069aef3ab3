#include "studies/exchange_rate.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace statelens {
namespace {

/// By size, the mean over the distinct runs.
std::map<std::int64_t, double> textOnlyCurve(const std::vector<ResultRow>& rows, const std::string& metric) {
    std::map<std::int64_t, std::map<std::string, double>> runs;
    for (const ResultRow& row : rows) {
        if (row.cell.method == "text" && row.cell.control.empty() && row.metric.name == metric) {
            runs[row.examples][row.cell.stage] = row.metric.value;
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

} // namespace

std::vector<ExchangeRate> exchangeRates(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    std::vector<ExchangeRate> rates;
    for (const std::string metric : {"coherence", "contrastive_accuracy", "valid_next_sentence"}) {
        const auto curve = textOnlyCurve(rows, metric);
        for (const ResultPoint& point :
             curve.size() < 2 || !rates.empty() ? std::vector<ResultPoint>() : pointsOf(plan, rows)) {
            const ResultRow* row = point.rows.empty() || point.metric != metric ? nullptr : point.rows[0];
            if (row != nullptr && methodNamed(row->cell.method).stateTerm() != nullptr && row->cell.control.empty()) {
                const auto [size, bound] = sizeReaching(curve, point.value);
                rates.push_back({point.series, metric, row->examples, row->annotations,
                                 size - static_cast<double>(row->examples), bound});
            }
        }
    }
    return rates;
}

std::string describe(const ExchangeRate& rate) {
    using enum ExchangeRate::Bound;
    const std::string start = concat(rate.series, ": in ", rate.metric, ", ", rate.annotations, " annotations among ",
                                     rate.examples, " examples ");
    const long count = std::lround(rate.moreExamples);
    if (rate.bound == AboveRange) {
        return start + (count > 0 ? concat("were worth more than ", count,
                                           " more text examples, where the text-only curve ends.")
                                  : "beat every text-only run, so the curve cannot say by how much.");
    }
    return start + (rate.bound == BelowRange ? "fell below the smallest text-only run."
                                             : concat("were worth about ", std::abs(count),
                                                      count < 0 ? " fewer" : " more", " text examples."));
}

} // namespace statelens
