#pragma once

#include "answers/decodings/beliefs.h"

namespace statelens {

/// Each sample is the first of its own pool that the rules accept in the believed state, or else the pool's first. A
/// pool is drawn only as far as it is needed, and the plain samples are the first that are tried. They are not yet
/// judged.
std::vector<std::vector<Sample>> checkedSamples(const Predictor& predictor, Beliefs& beliefs,
                                                const SamplingOptions& sampling, std::size_t pool, const Task& task);

} // namespace statelens
