#pragma once

#include "training/train.h"

namespace statelens {

/// Of the model that the settings start from. Nothing for a name on the hub, or a run whose weights are not here.
std::optional<ModelDescription> startingSize(const TrainingSettings& settings);
/// Of a new tiny model, with a vocabulary of this size.
std::pair<ModelFamily, ModelShape> tinyShape(const TrainingSettings& settings, std::int64_t vocabulary);

/// Throws a UsageError for a probed layer that the model does not have, or a method that it cannot learn.
void requireSuitable(const TrainingSettings& settings, const ModelDescription& size);
/// Throws a UsageError that suggests `tiny` for a name such as "Tiny", which the hub would be asked for.
void requireModelName(const std::string& model);

/// Throws a UsageError for an adapter or a prompt on a new model's random weights.
void requireTrainedBase(const TrainingSettings& settings);

/// All the checks of settings that need neither the data nor the hub.
void requirePossibleSettings(const TrainingSettings& settings);

/// `chosen` names the settings that the user gave. This throws a UsageError for a size that the starting model does
/// not have, and counts the other settings that have no effect.
Warning checkChosenSettings(const TrainingSettings& settings, const std::vector<std::string>& chosen);

} // namespace statelens
