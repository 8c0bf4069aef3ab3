#pragma once

#include "studies/study_plan.h"
#include "training/train.h"

namespace statelens {

/// Trains and evaluates the stages in order, skipping what is done and resuming what was stopped. A stop throws
/// Cancelled.
void runStudy(const StudyFolder& study, const std::string& device, const ModelLocator& locateModel, const Task& task);

} // namespace statelens
