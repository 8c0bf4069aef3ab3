#pragma once

#include "answers/decodings/beliefs.h"

namespace statelens {

/// Each sample is the one of its own pool that the reranker finds likeliest, given the believed state. They are not yet
/// judged.
std::vector<std::vector<Sample>> rerankedSamples(const Predictor& predictor, const Predictor& reranker,
                                                 Beliefs& beliefs, const SamplingOptions& sampling, std::size_t pool,
                                                 const Task& task);

} // namespace statelens
