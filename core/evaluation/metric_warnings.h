#pragma once

#include "evaluation/metric.h"
#include "worlds/world.h"

namespace statelens {

/// Whether the metric's figure in this domain rests on a judge's verdicts.
bool usesJudge(const std::string& metric, const World& world);
/// What measuring it now would give it.
MetricVersion currentVersion(const std::string& metric, const World& world);

/// Those about the data, and then those that follow from the figures: that they are below their baselines, have no
/// interval, or are of an earlier kind.
Warnings warningsOf(const Evaluation& evaluation, const World& world);

/// `figures` names each that is.
Warning belowBaseline(const std::vector<std::string>& figures);

} // namespace statelens
