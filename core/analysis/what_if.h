#pragma once

#include "answers/predictor.h"

namespace statelens {

/// The transcript up to the last of `texts`, which replace its steps' own or go on from them. From the first
/// difference on, its states are the simulator's, or absent.
Transcript rewritten(const Transcript& transcript, const std::vector<std::string>& texts);
/// The texts of steps 0 to `step`.
std::vector<std::string> textsUpTo(const Transcript& transcript, std::size_t step);

/// One sentence for each action that can follow the step and that none of the samples carries out.
std::vector<std::string> unsampledSentences(const Transcript& transcript, std::size_t step,
                                            const std::vector<Sample>& samples);

} // namespace statelens
