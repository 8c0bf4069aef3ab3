#pragma once

#include "answers/decodings/decoding.h"
#include "answers/predictor.h"
#include "evaluation/metric.h"

namespace statelens {

struct EvaluationOptions {
    /// Empty for all that apply to the run and the data. Naming one that does not apply is an Error that says why.
    std::vector<std::string> metrics;
    SamplingOptions sampling; ///< its seed also fixes distractors and the pool of sentences
    std::string layer;        ///< to score states against; empty for the one that the run learned
    /// Metrics that are not measured unless they are named, each with the reason that is then given.
    std::map<std::string, std::string> passedOver;
    /// Of the samples behind coherence and recall. Unless it is plain, either of the two brings the other.
    DecodingChoice decoding;
};

std::vector<std::string> metricNames();
/// Throws a UsageError that lists the metrics.
void requireMetricNames(const std::vector<std::string>& names);

/// Why no run could be given this metric on the corpus; empty if one could.
std::string obstacleToMeasuring(const std::string& metric, const Corpus& corpus, const std::string& layer);
/// Why this run could be given it on no corpus; empty if it could.
std::string obstacleToMeasuring(const std::string& metric, const RunRecord& record, double temperature = 1);

/// The tenth that a run without dev data held out of its training data.
inline const std::string heldOutSplit = "held-out";

/// The named split. Without a name, data with several gives the one that imported answers are about, "test", or else
/// "dev", and says so.
Corpus selectEvaluationSplit(Corpus corpus, std::string split, const RunRecord& record, const Task& task);

Evaluation evaluate(const Predictor& predictor, const Corpus& corpus, const EvaluationOptions& options,
                    const Task& task);

} // namespace statelens
