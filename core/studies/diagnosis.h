#pragma once

#include "studies/study_results.h"

namespace statelens {

struct Interval {
    double value = 0;
    double low = 0;
    double high = 0;
};

/// The mean of a − b over the replicates that both have, with a 95% interval from resampling replicates and
/// transcripts together. Without any b, it is that of a alone. Nothing if they share no replicate.
std::optional<Interval> pairedDifference(const std::vector<const ResultRow*>& a,
                                         const std::vector<const ResultRow*>& b);

enum class Answer { Yes, No, Inconclusive };
std::string_view nameOf(Answer answer);

struct Question {
    std::string name; ///< "inferred wrongly", "fixable" or "useful"
    std::string measure;
    Interval interval;
    Answer answer = Answer::Inconclusive;
};

/// The first paper's test of whether state supervision can help.
struct Diagnosis {
    std::vector<Question> questions;
    bool isEncoderCollapsed = false;
    Answer isWorthAnnotating = Answer::Inconclusive;
    bool isUpperBoundTrivial = false; ///< it does not clearly beat a baseline that learns nothing
    bool isTextTrivial = false;       ///< nor does either model of the next sentence
};

/// Nothing until the probe, its control, the upper bound, `text` and `state-to-text` each have a result.
std::optional<Diagnosis> diagnose(const std::vector<ResultRow>& rows);
std::vector<std::string> describe(const Diagnosis& diagnosis);

} // namespace statelens
