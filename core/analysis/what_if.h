#pragma once

#include "answers/predictor.h"

namespace statelens {

/// The layer that the world's judge reads.
std::string judgedLayer(const World& world);

/// The transcript up to the last of `texts`, which replace its steps' own or go on from them. From the first
/// difference on, its states are the simulator's, or absent.
Transcript rewritten(const Transcript& transcript, const std::vector<std::string>& texts);
/// The transcript in a world where, at the step, the entity has these facts and all else is as it was. Nothing unless
/// the step has a state in the simulator's layer.
std::optional<Transcript> withEntityAs(const Transcript& transcript, std::size_t step, const std::string& entity,
                                       State facts);
/// Whether the judge accepts the sentence after the step. Nothing where it cannot judge.
std::optional<bool> fitsAfter(const Transcript& transcript, std::size_t step, const std::string& sentence);
/// The texts of steps 0 to `step`.
std::vector<std::string> textsUpTo(const Transcript& transcript, std::size_t step);

/// One sentence for each action that can follow the step and that none of the samples carries out.
std::vector<std::string> unsampledSentences(const Transcript& transcript, std::size_t step,
                                            const std::vector<Sample>& samples);

} // namespace statelens
