#pragma once

#include "models/learning/output_loss.h"
#include "models/network/reading.h"

namespace statelens {

/// For a model with an encoder, which has read the examples' sources: decodes their targets into the loss.
void decodeTargets(const Network& network, std::span<const TrainingExample> examples, const Contexts::Data& contexts,
                   OutputLoss& loss, Pass& pass);

/// For a decoder-only model. The examples are packed as a forest: sources that begin alike share a trunk, a target that
/// goes on as a longer source does is learned on that trunk, and any other is a branch that nothing else sees. With
/// `freezesText`, all but the state decoder's branches are computed without dropout or gradients.
void decodeAsForest(const Network& network, std::span<const TrainingExample> examples, bool freezesText,
                    OutputLoss& loss, Pass& pass);

/// How many of the first examples, at least one, make a forest of at most about `nodes`.
std::size_t examplesWithin(std::span<const TrainingExample> examples, std::int64_t nodes);

} // namespace statelens
