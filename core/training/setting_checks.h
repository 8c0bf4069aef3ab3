#pragma once

#include "training/train.h"

namespace statelens {

/// What settings are checked against. It is known without loading any weights.
struct ModelSize {
    std::int64_t width = 0;
    std::int64_t encoderLayers = 0;
    std::int64_t decoderLayers = 0;
};

/// Of the model that the settings start from. Nothing for a name on the hub, or a run whose weights are not here.
std::optional<ModelSize> startingSize(const TrainingSettings& settings);
/// From a model folder's configuration.
ModelSize sizeOfModelIn(const std::filesystem::path& folder);

/// Throws a UsageError for a probed layer that the encoder does not have.
void requireSuitable(const TrainingSettings& settings, const ModelSize& size);
/// Throws a UsageError that suggests `tiny` for a name such as "Tiny", which the hub would be asked for.
void requireModelName(const std::string& model);

/// All the checks of settings that need neither the data nor the hub.
void requirePossibleSettings(const TrainingSettings& settings);

/// `chosen` names the settings that the user gave. This throws a UsageError for a size that the starting model does
/// not have, and counts the other settings that have no effect.
Warning checkChosenSettings(const TrainingSettings& settings, const std::vector<std::string>& chosen);

} // namespace statelens
