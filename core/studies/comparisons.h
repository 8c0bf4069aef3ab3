#pragma once

#include "evaluation/differences.h"
#include "studies/study_results.h"

namespace statelens {

/// The mean over the replicates, of which there must be one.
Estimate meanOf(const ResultRows& rows);
/// The mean of a − b, paired by seed and transcript. Nothing if they share no seed.
std::optional<Estimate> pairedDifference(const ResultRows& a, const ResultRows& b);

/// A table for each side, all over the same transcripts and the seeds that every side has. Empty if there is no such
/// seed.
std::vector<ScoreTable> pairedScores(const std::vector<ResultRows>& sides);

} // namespace statelens
