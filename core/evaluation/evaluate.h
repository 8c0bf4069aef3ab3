#pragma once

#include "evaluation/metric.h"
#include "evaluation/predictor.h"

namespace statelens {

struct EvaluationOptions {
    /// Empty for all that apply to the run and the data. Naming one that does not apply is an Error that says why.
    std::vector<std::string> metrics;
    SamplingOptions sampling; ///< its seed also fixes distractors and the pool of sentences
};

std::vector<std::string> metricNames();

Evaluation evaluate(const Predictor& predictor, const Corpus& corpus, const EvaluationOptions& options,
                    const Task& task);

/// Whether a prediction gives the entity exactly its gold facts.
bool isEntityRight(const World& world, const State& gold, const State& predicted, const std::string& entity);

} // namespace statelens
