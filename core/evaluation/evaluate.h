#pragma once

#include "evaluation/metric.h"
#include "evaluation/predictor.h"

namespace statelens {

struct EvaluationOptions {
    /// Empty for all that apply to the run and the data. Naming one that does not apply is an Error that says why.
    std::vector<std::string> metrics;
    SamplingOptions sampling; ///< its seed also fixes distractors and the pool of sentences
    std::string layer;        ///< to score states against; empty for the one that the run learned
};

std::vector<std::string> metricNames();
/// Throws a UsageError that lists the metrics.
void requireMetricNames(const std::vector<std::string>& names);

/// Why no run could be given this metric on the corpus; empty if one could.
std::string obstacleToMeasuring(const std::string& metric, const Corpus& corpus, const std::string& layer);

/// The tenth that a run without dev data held out of its training data.
inline const std::string heldOutSplit = "held-out";

/// The named split. Without a name, data with several gives "test", or else "dev", and says so.
Corpus selectEvaluationSplit(Corpus corpus, std::string split, const RunRecord& record, const Task& task);

Evaluation evaluate(const Predictor& predictor, const Corpus& corpus, const EvaluationOptions& options,
                    const Task& task);

} // namespace statelens
