#pragma once

#include "answers/predictor.h"
#include "interpret/entity_at.h"
#include "interpret/finding.h"

namespace statelens {

/// Reads each layer of the decoder through the output layer, and ranks the entity's possible states by it. The rival is
/// the likeliest wrong state after the last layer.
Finding lens(const Predictor& predictor, const Corpus& corpus, const EntityAt& cell, const std::string& layer,
             const Task& task);

} // namespace statelens
