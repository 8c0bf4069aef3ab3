#pragma once

#include "answers/predictor.h"
#include "interpret/entity_at.h"
#include "interpret/finding.h"
#include "interpret/probe_cases.h"

namespace statelens {

struct SteeringWishes {
    std::string newState; ///< in the world's words; if it is empty, the first of statesToSteerTo()
    Position position = Position::Mention;
    std::optional<std::size_t> depth;        ///< by default half of the layers that read the text
    std::vector<double> strengths{1, 4, 16}; ///< 1 is just far enough for the probe to read the change
    std::size_t samples = 200;
};

/// The entity's other states in the corpus, in the world's words, the commonest first.
std::vector<std::string> statesToSteerTo(const Corpus& corpus, const EntityAt& cell, const std::string& layer,
                                         const Task& task);

/// Fits a probe on the other transcripts, adds its direction from the entity's true state to the new one, and samples.
/// The judge says which of the two states each sentence fits. Beside that stand no steering, and random directions of
/// the same length.
Finding steer(const Predictor& predictor, const Corpus& corpus, const EntityAt& cell, const SteeringWishes& wishes,
              ProbeWishes probing, const Task& task);

} // namespace statelens
