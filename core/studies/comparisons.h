#pragma once

#include "studies/study_results.h"

namespace statelens {

/// The mean over the replicates, of which there must be one.
Estimate meanOf(const ResultRows& rows);
/// The mean of a − b, paired by seed and transcript. Nothing if they share no seed.
std::optional<Estimate> pairedDifference(const ResultRows& a, const ResultRows& b);

/// A table for each side, all over the same transcripts and the seeds that every side has. Empty if there is no such
/// seed.
std::vector<ScoreTable> pairedScores(const std::vector<ResultRows>& sides);
/// Of a − b, or of a sum of such tables whose weights add up to nothing.
Estimate estimateOfDifference(const ScoreTable& differences, const Metric& metric);

/// "+3.2% (-0.4% to +6.8%)", or "+3.2% (no interval)".
std::string describeDifference(const Estimate& difference, const std::string& metric);
/// The interval's caveat, and what would decide it if it holds zero; or empty.
std::string adviceOn(const Estimate& difference);

} // namespace statelens
