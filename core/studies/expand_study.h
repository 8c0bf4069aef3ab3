#pragma once

#include "studies/study_data.h"

namespace statelens {

/// The graph of stages for a spec. Settings that a method cannot depend on are left out of its stages' keys, so that
/// one text-only model serves all that is built on it. Throws a UsageError for what the data cannot give.
StudyPlan expandStudy(const StudySpec& spec, const DataFacts& facts, const StudyFiles& files);

/// entity_accuracy where the domain lists its states, and fact_f1 otherwise.
std::string stateMetricFor(const DataFacts& facts);
/// coherence where there is a judge, and contrastive_accuracy otherwise.
std::string textMetricFor(const DataFacts& facts);

} // namespace statelens
