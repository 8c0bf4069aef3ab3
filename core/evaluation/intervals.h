#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace statelens {

inline constexpr std::size_t leastTranscriptsForInterval = 5;

struct Bounds {
    double low = 0;
    double high = 0;

    bool contains(double value) const { return low <= value && value <= high; }
    bool operator==(const Bounds&) const = default;
};

/// What a figure can be at all.
inline constexpr Bounds rangeOfShares{0, 1};
inline constexpr Bounds rangeOfShareDifferences{-1, 1};
inline constexpr Bounds anyNumber{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

/// A score for each seed, and within that for each transcript. The figure is the mean of them all.
using ScoreTable = std::vector<std::vector<double>>;

/// `a` plus `weight` times `b`, cell by cell.
ScoreTable plusTimes(ScoreTable a, double weight, const ScoreTable& b);

/// How much one seed, one transcript and one meeting of the two each add to a score's variance.
struct VarianceParts {
    double seed = 0;
    double transcript = 0;
    double residual = 0;

    bool operator==(const VarianceParts&) const = default;
};

struct Estimate {
    double value = 0;
    std::optional<Bounds> interval; ///< of 95%; absent under five transcripts
    std::size_t seeds = 0;
    std::size_t transcripts = 0;
    VarianceParts variance;

    bool operator==(const Estimate&) const = default;
};

/// Takes seeds and transcripts as random and crossed, and uses Student's t with Satterthwaite's degrees of freedom.
/// With one seed the interval is about transcripts alone. The table must not be empty.
Estimate estimateOf(const ScoreTable& scores, Bounds range);

/// The t that leaves 2.5% in each tail.
double studentsT(double degreesOfFreedom);

/// Why there is no interval, or that it leaves out the seed; otherwise empty.
std::string caveatOf(const Estimate& estimate);
/// How many more seeds or transcripts would likely move the interval clear of `threshold`, if the figure holds.
std::string whatWouldDecide(const Estimate& estimate, double threshold);

} // namespace statelens
