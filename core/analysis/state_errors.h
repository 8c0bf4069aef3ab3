#pragma once

#include "analysis/survey.h"
#include "evaluation/metric.h"

namespace statelens {

/// How often a transcript's or an entity's states are wrong.
struct ErrorTally {
    std::string name;
    std::size_t wrong = 0;
    std::size_t total = 0;
    Example firstError; ///< these two say where, if there is one
    std::string firstEntity;

    double share() const { return static_cast<double>(wrong) / static_cast<double>(total); }
};

struct StateErrors {
    std::vector<ErrorTally> transcripts; ///< both with the most errors first
    std::vector<ErrorTally> entities;
    std::map<std::size_t, Metric> accuracyByChanges;
};

StateErrors stateErrorsOf(const Survey& survey, const Corpus& corpus);

/// Up to `count` contexts that `annotated` lacks, those whose predicted state is the least probable first. A state
/// without a probability is left out.
std::vector<const SurveyedContext*> leastCertain(const Survey& survey, const LayerStates& annotated, std::size_t count);

} // namespace statelens
