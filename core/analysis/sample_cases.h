#pragma once

#include "analysis/survey.h"
#include "evaluation/metric.h"

namespace statelens {

/// What a run does better or worse than another. A few samples differ by chance, so a sentence counts as fixed only
/// where the coherent share goes from a fifth or less to four fifths or more.
enum class Change { Any, FixedSentence, BrokeSentence, FixedState, BrokeState };

/// Li et al. tell a wrong state from a right one that is ignored. Crossing state and sentence shows both.
struct Quadrant {
    bool isStateRight = false;
    bool isCoherent = false;

    auto operator<=>(const Quadrant&) const = default;
};

/// What is empty does not narrow anything.
struct CaseFilter {
    Change change = Change::Any;
    std::string fault;  ///< one of faultNames()
    std::string entity; ///< its state is wrong, or the reason against a sample names it
    std::optional<Quadrant> quadrant;
};

struct SampleCase {
    const SurveyedContext* context = nullptr;
    const SurveyedContext* other = nullptr; ///< the same in the other survey, if that has it
    std::vector<std::size_t> samples;       ///< those that pass the filter
};

struct SampleCases {
    std::vector<SampleCase> cases; ///< they point into the surveys
    /// Of the samples that pass all of the filter but its quadrant.
    std::map<Quadrant, std::size_t> quadrants;
};

/// The domain's kinds of incoherence, then "other" and "unreadable".
std::vector<std::string> faultNames(const World& world);
/// Empty for a sample that is coherent or not judged.
std::string faultOf(const SurveyedSample& sample);

/// The coherence of the samples of the contexts whose whole state is right, and of those where it is wrong, by that.
/// One that has no judged sample is left out.
std::map<bool, Metric> coherenceByState(const Survey& survey, const Corpus& corpus);

/// `other` may be null, and then no change is found.
SampleCases findCases(const World& world, const Survey& survey, const Survey* other, const CaseFilter& filter);

} // namespace statelens
