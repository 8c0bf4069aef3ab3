#pragma once

#include "studies/study_results.h"

namespace statelens {

/// A number of text-only examples on the reference curve.
struct CurveSize {
    enum class Bound { Within, AboveRange, BelowRange };

    double examples = 0; ///< outside the measured curve it is that of the nearer end, and only a bound
    Bound bound = Bound::Within;
};

/// The number of text-only examples at which the reference curve reaches a supervised method's score.
struct ExchangeRate {
    std::string series;
    std::string metric;
    std::int64_t examples = 0;
    std::optional<std::int64_t> annotations;
    CurveSize size;
    /// The range of sizes at which the paired difference includes zero. An end that reaches the curve's is open.
    std::optional<std::pair<CurveSize, CurveSize>> interval;
    std::string caveat;
    /// Of the text-only run that took as many steps as the method, where the study has one.
    std::optional<CurveSize> sizeOfControl;
    std::optional<Estimate> gainOverControl;
};

/// For each supervised point, on the study's first text metric, where it has text-only runs of two sizes or more. The
/// curve is taken as straight in the logarithm of the size, and is read where it first reaches the value.
std::vector<ExchangeRate> exchangeRates(const StudyPlan& plan, const std::vector<ResultRow>& rows);
std::string describe(const ExchangeRate& rate);

} // namespace statelens
