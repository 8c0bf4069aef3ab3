#pragma once

#include "studies/study_data.h"
#include "training/train.h"

namespace statelens {

/// What planning asks of the outside. Either function may be empty.
struct PlanningAids {
    ModelLocator locateTokenizer;
    std::function<bool(const std::string& key)> hasStage;
    Task task;
};

/// The graph of stages for a spec. Settings that a method cannot depend on are left out of its stages' keys, so that
/// one text-only model serves all that is built on it. Throws a UsageError for what the data cannot give.
StudyPlan expandStudy(const StudySpec& spec, const DataFacts& facts, const StudyFiles& files,
                      const PlanningAids& aids = {});

/// entity_accuracy where the domain lists its states, and fact_f1 otherwise.
std::string stateMetricFor(const DataFacts& facts);
/// coherence where there is a judge, and contrastive_accuracy otherwise.
std::string textMetricFor(const DataFacts& facts);

} // namespace statelens
