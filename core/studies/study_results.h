#pragma once

#include "evaluation/metric.h"
#include "studies/stage_store.h"

namespace statelens {

/// One metric of one replicate.
struct ResultRow {
    Cell cell;
    Metric metric;
    std::int64_t examples = 0;    ///< that the run trained on
    std::int64_t annotations = 0; ///< among them; 0 for a run that learned no states
    std::int64_t steps = 0;
};

/// Of what has been measured so far, in the order of the plan's cells.
std::vector<ResultRow> readResults(const StageStore& store, const StudyPlan& plan);

/// The replicates of one series at one point.
struct ResultPoint {
    std::string series; ///< with the varied settings other than x
    std::string label;  ///< as in the spec
    std::string metric;
    double x = 0;
    std::size_t planned = 0;
    std::vector<const ResultRow*> rows;
    /// The mean and its standard error; for a single replicate, its own 95% interval.
    double value = 0;
    double low = 0;
    double high = 0;
};

/// Points without any replicate yet are included. They point into the rows.
std::vector<ResultPoint> pointsOf(const StudyPlan& plan, const std::vector<ResultRow>& rows);

/// Tidy tables, with a row for each replicate and metric. A metric's parts are rows too, as in "coherence.strict".
Json toJson(const StudyPlan& plan, const std::vector<ResultRow>& rows);
std::string toCsv(const StudyPlan& plan, const std::vector<ResultRow>& rows);

} // namespace statelens
