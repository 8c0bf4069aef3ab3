#include "studies/exchange_rate.h"

#include "studies/comparisons.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

using Bound = CurveSize::Bound;

/// How many of a subset's examples a run can use depends on its method and seed: a last step has no next sentence.
std::int64_t trainingSize(const StudyPlan& plan, const ResultRow& row) {
    const std::int64_t subset = plan.stage(row.cell.stage).settings.trainExamples;
    return subset > 0 ? subset : row.examples;
}

std::size_t sharedVariables(const Cell& one, const Cell& other) {
    std::size_t count = 0;
    for (const auto& item : one.variables.items()) {
        count += other.variables.value(item.key(), Json()) == item.value() ? 1 : 0;
    }
    return count;
}

/// By size, the text-only runs. Where a seed has several of one size, that of the point most like the method's comes
/// first, and is the one that pairing takes.
std::map<std::int64_t, ResultRows> referenceRuns(const StudyPlan& plan, const std::vector<ResultRow>& rows,
                                                 const ResultRow& supervised) {
    std::map<std::int64_t, ResultRows> runs;
    for (const ResultRow& row : rows) {
        if (row.cell.method == "text" && row.cell.control.empty() && row.metric.name == supervised.metric.name) {
            runs[trainingSize(plan, row)].push_back(&row);
        }
    }
    for (auto& [size, ofSize] : runs) {
        std::ranges::stable_sort(ofSize, std::greater(),
                                 [&](const ResultRow* row) { return sharedVariables(row->cell, supervised.cell); });
    }
    return runs;
}

/// The differences of one series from the reference curve. A place counts the measured sizes, from 0.
class CurveComparison {
public:
    CurveComparison(const ResultRows& series, const std::map<std::int64_t, ResultRows>& references)
        : metric_(series.front()->metric) {
        std::vector<ResultRows> sides{series};
        for (const auto& [size, runs] : references) {
            sizes_.push_back(static_cast<double>(size));
            sides.push_back(runs);
        }
        const std::vector<ScoreTable> tables = pairedScores(sides);
        for (std::size_t side = 1; side < tables.size(); ++side) {
            differences_.push_back(plusTimes(tables[0], -1, tables[side]));
        }
    }

    bool hasPairs() const { return !differences_.empty(); }

    Estimate differenceAt(double place) const {
        const std::size_t below = std::min(static_cast<std::size_t>(place), sizes_.size() - 2);
        const ScoreTable slope = plusTimes(differences_[below + 1], -1, differences_[below]);
        return estimateOfDifference(plusTimes(differences_[below], place - static_cast<double>(below), slope), metric_);
    }

    CurveSize sizeReached() const {
        const auto [place, bound] = crossing();
        return {sizeAt(place), bound};
    }

    std::optional<std::pair<CurveSize, CurveSize>> interval() const {
        constexpr int stepsBetweenSizes = 100;
        if (!differenceAt(0).interval) {
            return std::nullopt;
        }
        const double reached = crossing().first;
        const Bound bound = crossing().second;
        Bounds places{reached, reached};
        for (int step = 0; step <= stepsBetweenSizes * lastPlace(); ++step) {
            if (const double place = static_cast<double>(step) / stepsBetweenSizes;
                differenceAt(place).interval->contains(0)) {
                places = {std::min(places.low, place), std::max(places.high, place)};
            }
        }
        const auto endAt = [&](double place, bool isLow) -> CurveSize {
            // Where even the curve's end is clearly beaten, or clearly better, the whole interval lies beyond it.
            const bool isClear = !differenceAt(place).interval->contains(0);
            if (place == 0 && (isLow || (isClear && bound == Bound::BelowRange))) {
                return {sizeAt(place), Bound::BelowRange};
            }
            if (place == lastPlace() && (!isLow || (isClear && bound == Bound::AboveRange))) {
                return {sizeAt(place), Bound::AboveRange};
            }
            return {sizeAt(place)};
        };
        return std::pair(endAt(places.low, true), endAt(places.high, false));
    }

private:
    double lastPlace() const { return static_cast<double>(sizes_.size() - 1); }

    double sizeAt(double place) const {
        const std::size_t below = std::min(static_cast<std::size_t>(place), sizes_.size() - 2);
        return sizes_[below] * std::pow(sizes_[below + 1] / sizes_[below], place - static_cast<double>(below));
    }

    std::pair<double, Bound> crossing() const {
        constexpr double tie = 1e-12;
        double before = differenceAt(0).value;
        if (before <= tie) {
            return {0, before < -tie ? Bound::BelowRange : Bound::Within};
        }
        for (std::size_t index = 1; index < sizes_.size(); ++index) {
            const auto place = static_cast<double>(index);
            const double lead = differenceAt(place).value;
            if (lead <= tie) {
                return {std::min(place, place - 1 + before / (before - lead)), Bound::Within};
            }
            before = lead;
        }
        return {lastPlace(), Bound::AboveRange};
    }

    const Metric& metric_;
    std::vector<double> sizes_;
    std::vector<ScoreTable> differences_;
};

/// For each replicate, a text-only run on as much data that took as many steps in all. Empty unless each has one.
ResultRows equalStepsControl(const StudyPlan& plan, const std::vector<ResultRow>& rows, const ResultRows& supervised) {
    ResultRows control;
    for (const ResultRow* own : supervised) {
        const auto found = std::ranges::find_if(rows, [&](const ResultRow& row) {
            return row.cell.method == "text" && row.metric.name == own->metric.name &&
                   row.cell.seed == own->cell.seed && row.cell.variables == own->cell.variables &&
                   row.totalSteps == own->totalSteps && trainingSize(plan, row) == trainingSize(plan, *own);
        });
        if (found == rows.end()) {
            return {};
        }
        control.push_back(&*found);
    }
    return control;
}

std::optional<ExchangeRate> rateOf(const StudyPlan& plan, const std::vector<ResultRow>& rows,
                                   const ResultPoint& point) {
    const ResultRow& row = *point.rows.front();
    const auto references = referenceRuns(plan, rows, row);
    const CurveComparison comparison(point.rows, references);
    if (references.size() < 2 || !comparison.hasPairs()) {
        return std::nullopt;
    }
    ExchangeRate rate{point.series,
                      point.metric,
                      trainingSize(plan, row),
                      row.annotations,
                      comparison.sizeReached(),
                      comparison.interval(),
                      caveatOf(comparison.differenceAt(0))};
    if (const ResultRows control = equalStepsControl(plan, rows, point.rows); !control.empty()) {
        rate.sizeOfControl = CurveComparison(control, references).sizeReached();
        rate.gainOverControl = pairedDifference(point.rows, control);
    }
    return rate;
}

/// An interpolation is not good to the last digit.
long roundedExamples(double examples) {
    return std::abs(examples) < 100 ? std::lround(examples) : 10 * std::lround(examples / 10);
}

std::string inWords(const CurveSize& size) {
    if (size.bound == Bound::Within) {
        return concat(roundedExamples(size.examples));
    }
    return concat(size.bound == Bound::AboveRange ? "more than " : "fewer than ", std::lround(size.examples));
}

std::string describeWorth(double moreExamples) {
    const long count = roundedExamples(moreExamples);
    return count == 0 ? "were worth about nothing"
                      : concat("were worth about ", std::abs(count), count < 0 ? " fewer" : " more", " text examples");
}

std::string describeControl(const ExchangeRate& rate) {
    if (!rate.sizeOfControl) {
        return "No text-only run took as many steps, so the further steps may explain any gain.";
    }
    const bool areWithin = rate.size.bound == Bound::Within && rate.sizeOfControl->bound == Bound::Within;
    return concat("Text alone for as many steps matches ", inWords(*rate.sizeOfControl), ", so ",
                  areWithin ? "for equal steps the annotations " +
                                  describeWorth(rate.size.examples - rate.sizeOfControl->examples)
                            : "the curve is too short to say what the annotations were worth",
                  ". Their gain over that control is ", describeDifference(rate.gainOverControl.value(), rate.metric),
                  ".");
}

} // namespace

std::vector<ExchangeRate> exchangeRates(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    const std::vector<ResultPoint> points = pointsOf(plan, rows);
    std::vector<ExchangeRate> rates;
    for (const std::string metric :
         {metric_name::coherence, metric_name::contrastiveAccuracy, metric_name::validNextSentence}) {
        for (const ResultPoint& point : points) {
            const ResultRow* row = point.rows.empty() || point.metric != metric ? nullptr : point.rows[0];
            if (row == nullptr || !methodNamed(row->cell.method).trains() ||
                methodNamed(row->cell.method).stateTerm() == nullptr || !row->cell.control.empty() ||
                row->cell.isDecoded()) {
                continue;
            }
            if (std::optional<ExchangeRate> rate = rateOf(plan, rows, point)) {
                rates.push_back(std::move(*rate));
            }
        }
        if (!rates.empty()) {
            break;
        }
    }
    return rates;
}

std::string describe(const ExchangeRate& rate) {
    std::string interval = "no interval";
    if (rate.interval) {
        const std::string low = inWords(rate.interval->first);
        const std::string high = inWords(rate.interval->second);
        interval = "95% interval: " + (low == high ? low : low + " to " + high);
    }
    const std::string advice = rate.gainOverControl ? adviceOn(*rate.gainOverControl) : rate.caveat;
    return concat(rate.series, ": in ", rate.metric, ", ", rate.annotations ? concat(*rate.annotations) : "all the",
                  " annotations among ", rate.examples, " examples match ",
                  rate.size.bound == Bound::Within ? "about " : "", inWords(rate.size), " text-only examples (",
                  interval, "). ", describeControl(rate), advice.empty() ? "" : " ", advice);
}

} // namespace statelens
