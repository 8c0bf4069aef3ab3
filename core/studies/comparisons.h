#pragma once

#include "evaluation/differences.h"
#include "studies/study_results.h"

namespace statelens {

/// The mean over the replicates, of which there must be one.
Estimate meanOf(const ResultRows& rows);
/// The mean of a − b, paired by seed and transcript, on the contexts that both have. Nothing if they share none.
std::optional<Estimate> pairedDifference(const ResultRows& a, const ResultRows& b);

/// Counts the contexts that such a difference leaves out.
Warning unpairedContexts(const ResultRows& a, const ResultRows& b);
/// A table for each side, over the seeds and contexts that every side has. Empty if there are none.
std::vector<ScoreTable> pairedScores(const std::vector<ResultRows>& sides);

} // namespace statelens
