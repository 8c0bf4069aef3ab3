#pragma once

#include "studies/diagnosis.h"
#include "studies/study_figures.h"

namespace statelens {

/// One thing that a study set out to learn, in words for people.
struct StudyQuestion {
    std::string question;
    Answer answer = Answer::Inconclusive;
    std::string size;     ///< such as "+13.4 points"
    std::string interval; ///< such as "+5.0 to +21.8 points"; empty where there is none
    std::string basis;    ///< what was compared, and where
    std::string advice;   ///< what limits the answer, or would decide it

    bool operator==(const StudyQuestion&) const = default;
};

/// Those of the diagnosis, or else one for each figure, at the last point that has been measured. They follow from the
/// study's design and not from its results, so that no comparison is picked for having come out well.
std::vector<StudyQuestion> questionsOf(const StudyPlan& plan, const std::vector<ResultRow>& rows);

/// The question, its answer and all else, as one paragraph.
std::string describe(const StudyQuestion& question);
Json toJson(const std::vector<StudyQuestion>& questions);

} // namespace statelens
