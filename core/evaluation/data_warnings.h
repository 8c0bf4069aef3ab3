#pragma once

#include "answers/predictor.h"

namespace statelens {

/// What should be known of any figure that a run gives on some transcripts.
struct DataCheck {
    std::set<Example> cutContexts;
    std::optional<std::size_t> seenInTraining; ///< absent where the training data is not known
    Warnings warnings;
};

/// The corpus's own warnings, leaks, and what is cut or cannot be read. `layer` is the one that states are held
/// against. Call it after the run has been asked, since a prompted one finds out only then what it has to cut.
DataCheck checkData(const Predictor& predictor, const Corpus& corpus, const std::string& layer, const Task& task);

} // namespace statelens
