#pragma once

#include "studies/study_report.h"

namespace statelens {

/// One page that needs no other file. `pictures` are the figures as SVG; without them it has only their tables.
std::string htmlReport(const StageStore& store, const StudyPlan& stored, const std::vector<std::string>& pictures);

} // namespace statelens
