#pragma once

#include "evaluation/predictor.h"

namespace statelens {

/// What should be known of any figure that a run gives on some transcripts.
struct DataCheck {
    std::size_t overlongContexts = 0;
    std::optional<std::size_t> seenInTraining; ///< absent where the training data is not known
    Warnings warnings;
};

/// The corpus's own warnings, leaks, and what is cut or cannot be read. `layer` is the one that states are held
/// against.
DataCheck checkData(const Predictor& predictor, const Corpus& corpus, const std::string& layer, const Task& task);

} // namespace statelens
