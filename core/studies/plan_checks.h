#pragma once

#include "studies/study_data.h"

namespace statelens {

/// Makes every check of a plan that needs no training, and throws a UsageError for one that would fail later.
/// `data.test` is what will be reported on.
void requireFeasible(const StudyPlan& plan, const StudySpec& spec, const StudyData& data, const Task& task);

/// What makes the comparison less than it looks: rows with unequal settings, and series that nothing is measured of.
Warnings designWarnings(const StudyPlan& plan, const StudySpec& spec);

/// Asks for each metric by the present judge and definition.
void wantCurrentVersions(StudyPlan& plan, const Corpus& test);

} // namespace statelens
