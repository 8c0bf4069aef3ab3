#pragma once

#include "studies/study_results.h"

namespace statelens {

enum class Answer { Yes, No, Inconclusive };
std::string_view nameOf(Answer answer);

struct Question {
    std::string name; ///< "inferred wrongly", "fixable" or "useful"
    std::string measure;
    Estimate estimate;
    Answer answer = Answer::Inconclusive;
    std::string advice; ///< what would decide it, if it is its interval that does not
};

/// The test by which Li et al. tell whether state supervision can help.
struct Diagnosis {
    std::vector<Question> questions;
    /// Signs that the models or their controls cannot support an answer. Each makes the questions that it bears on
    /// inconclusive.
    std::vector<std::string> doubts;
    Answer isWorthAnnotating = Answer::Inconclusive;
};

/// Nothing until the probe, its control, the upper bound, `text` and `state-to-text` each have a result.
std::optional<Diagnosis> diagnose(const std::vector<ResultRow>& rows);
/// Those of these five that the plan will never give a result.
std::vector<std::string> seriesThatDiagnosisLacks(const StudyPlan& plan);
std::vector<std::string> describe(const Diagnosis& diagnosis);

} // namespace statelens
