#pragma once

#include "studies/study_questions.h"

namespace statelens {

/// What a study's stages hold now, finished or not.
struct StudyReport {
    StudyPlan plan;
    std::vector<StageStatus> stages; ///< in the plan's order
    std::vector<Figure> figures;
    std::vector<StudyQuestion> questions;
    std::vector<std::string> findings; ///< the diagnosis and the exchange rates
    Warnings warnings;                 ///< of the plan and of all its figures
    /// Whether running it again would mend or update something, though no stage is waiting.
    bool canBeRefreshed = false;

    std::size_t count(StageState state) const;
    bool isFinished() const { return count(StageState::Done) == stages.size(); }
};

StudyReport readStudyReport(const StageStore& store, StudyPlan plan);
/// "7 of 12 stages done, 1 running, 1 failed"
std::string describeProgress(const std::vector<StageStatus>& stages);

} // namespace statelens
