#pragma once

#include "studies/study_results.h"

namespace statelens {

/// How many more text-only examples would have given what a supervised run reached.
struct ExchangeRate {
    enum class Bound { Within, AboveRange, BelowRange };

    std::string series;
    std::string metric;
    std::int64_t examples = 0;
    std::int64_t annotations = 0;
    /// Outside the measured curve it is that of the curve's nearer end, and only a bound.
    double moreExamples = 0;
    Bound bound = Bound::Within;
    bool isOverEqualSteps = false; ///< counted from what that control reached, not from `examples`
};

/// For each supervised point, on the study's first text metric, where it has text-only runs of two sizes or more. The
/// curve is taken as straight in the logarithm of the size, and is read where it first reaches the value.
std::vector<ExchangeRate> exchangeRates(const StudyPlan& plan, const std::vector<ResultRow>& rows);
std::string describe(const ExchangeRate& rate);

} // namespace statelens
