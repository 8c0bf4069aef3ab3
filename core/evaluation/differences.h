#pragma once

#include "evaluation/metric.h"

namespace statelens {

/// Of a − b, or of a sum of such tables whose weights add up to nothing.
Estimate estimateOfDifference(const ScoreTable& differences, const Metric& metric);

/// "+3.2% (-0.4% to +6.8%)", or "+3.2% (no interval)".
std::string describeDifference(const Estimate& difference, const std::string& metric);
/// The interval's caveat, and what would decide it if it holds zero; or empty.
std::string adviceOn(const Estimate& difference);

} // namespace statelens
