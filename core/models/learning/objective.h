#pragma once

#include "models/learner.h"
#include "models/network/network.h"

namespace statelens {

/// Each term's number of labels in the batch.
std::vector<std::int64_t> countTokens(std::span<const TrainingExample> batch, std::size_t terms);

/// Decodes the examples' targets, and gives each term's summed loss as a tensor of doubles on the device. When the pass
/// learns, it adds the gradient of the sum of tokenWeights[term] times those losses.
at::Tensor runObjective(const Network& network, std::span<const TrainingExample> examples,
                        const Encodings::Data& encodings, std::span<const LossTerm> terms,
                        std::span<const float> tokenWeights, Pass& pass);

} // namespace statelens
