#pragma once

#include "evaluation/metric.h"
#include "studies/stage_store.h"
#include "support/text_table.h"

namespace statelens {

/// One metric of one replicate.
struct ResultRow {
    Cell cell;
    Metric metric;
    std::int64_t examples = 0; ///< that the run trained on
    /// Among them; 0 for a run that learned no states, and absent where it learned all that there were, uncounted.
    std::optional<std::int64_t> annotations = 0;
    std::int64_t steps = 0;
    std::int64_t totalSteps = 0; ///< with those of the stages that it starts from
    bool usesJudge = false;
    Warnings warnings; ///< of the study, the run, the measurement and the figure
};

using ResultRows = std::vector<const ResultRow*>;

/// Of what has been measured so far, in the order of the plan's cells. A damaged measurement is left out. So is
/// one that a server or a file could not give, and `unserved` then gets a clause that says why.
std::vector<ResultRow> readResults(const StageStore& store, const StudyPlan& plan,
                                   std::vector<std::string>* unserved = nullptr);

/// Adds the warnings of more figures to those of some. Of one kind of cut in the data, the largest count stands for
/// all.
void mergeWarnings(Warnings& warnings, const Warnings& more);
/// Those that the rows have, except that one is below its baseline, since that is asked of their mean.
Warnings sharedWarnings(const ResultRows& rows);

/// The replicates of one series at one point.
struct ResultPoint {
    std::string series; ///< with the varied settings other than x
    std::string label;  ///< as in the spec
    std::string metric;
    double x = 0;
    ResultRows rows;
    std::vector<std::string> stages; ///< the keys of all that are planned
};

/// Points without any replicate yet are included. They point into the rows.
std::vector<ResultPoint> pointsOf(const StudyPlan& plan, const std::vector<ResultRow>& rows);

/// Tidy tables, with a row for each replicate and metric. A metric's parts are rows too, as in "coherence.strict".
Json toJson(const StudyPlan& plan, const std::vector<ResultRow>& rows);
TextTable tidyTable(const StudyPlan& plan, const std::vector<ResultRow>& rows);

} // namespace statelens
