#pragma once

#include "evaluation/metric.h"
#include <set>

namespace statelens {

/// Of a − b, or of a sum of such tables whose weights add up to nothing.
Estimate estimateOfDifference(const ScoreTable& differences, const Metric& metric);

/// "+3.2% (-0.4% to +6.8%)", or "+3.2% (no interval)".
std::string describeDifference(const Estimate& difference, const std::string& metric);
/// The interval's caveat, and what would decide it if it holds zero; or empty.
std::string adviceOn(const Estimate& difference);

using ContextName = std::pair<std::string, std::size_t>; ///< a transcript's id and a step

struct CommonRows {
    std::vector<std::vector<MetricRow>> rows; ///< for each metric, in the order of the first one's
    std::set<ContextName> unpaired;           ///< the contexts that only some of the metrics have
};

/// A difference is fair only on the contexts that every side has answered.
CommonRows commonRowsOf(const std::vector<const Metric*>& metrics);
Warning unpairedContexts(std::size_t count);

} // namespace statelens
