#pragma once

#include "interpret/finding.h"
#include "interpret/probe_cases.h"

namespace statelens {

/// The accuracy of a linear probe at each depth and position, on a quarter of the transcripts that it has not learned
/// from. Under each row stands its control: the same probe, fitted to shuffled states.
Finding probeMap(const OpenedModel& model, const World& world, const Corpus& corpus, const ProbeWishes& wishes,
                 const Task& task);

/// The cases, by their places, that share a probe. All entities share the vector at the context's end, so there each
/// needs a probe of its own.
std::map<std::string, std::vector<std::size_t>> casesByProbe(const ProbeData& data, Position position);

/// Fewer cases than this teach a probe nothing.
inline constexpr std::size_t leastProbeCases = 10;

} // namespace statelens
