#pragma once

#include "training/setting_checks.h"

namespace statelens {

/// The model that a study's first stages start from.
struct ModelStart {
    std::string model;       ///< as in TrainingSettings; a name on the hub is pinned to its commit
    std::string fingerprint; ///< what a stage's key knows it by: its weights, or its name and commit
    std::optional<ModelDescription> size;
    bool isPinned = true; ///< false if the hub could not be asked for the commit
};

/// Throws if there is no such model. `locateTokenizer` may be empty, and a name on the hub is then taken as it is.
ModelStart findModelStart(const std::string& model, const ModelLocator& locateTokenizer, const Task& task);

} // namespace statelens
