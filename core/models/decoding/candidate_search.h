#pragma once

#include "models/network/reading.h"

namespace statelens {

/// The `count` best candidates of each set, best first, or without a count all of them.
std::vector<std::vector<ScoredCandidate>> searchCandidates(const Network& network, const Contexts& contexts,
                                                           std::span<const CandidateSet> sets,
                                                           std::optional<std::size_t> count,
                                                           const DecodingOptions& options);

} // namespace statelens
