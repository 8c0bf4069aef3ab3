#pragma once

#include "training/train.h"

namespace statelens {

/// The `statelens-cli train` command for a request, with only the settings that differ from `defaults`.
/// `recipe` is empty for the usual one.
std::string trainCommandLine(const TrainingRequest& request, const TrainingSettings& defaults,
                             const std::string& recipe);

/// The settings in which the runs differ, in the order of settingFields().
std::vector<std::string> differingSettings(const std::vector<TrainingSettings>& runs);

} // namespace statelens
