#pragma once

#include "studies/study_plan.h"

namespace statelens {

/// Those of the chosen settings on which the method's weights can depend.
Json relevantTo(const Method& method, Json chosen, bool isNewModel);

/// A hash of all that decides the stage's weights. `start` is its parent's key, or the fingerprint of its model.
std::string keyOf(const StagePlan& stage, const std::string& start, const StudyFiles& data);

} // namespace statelens
