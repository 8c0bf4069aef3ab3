#pragma once

#include "training/language_model.h"
#include "training/setting_checks.h"
#include "training/training_data.h"

namespace statelens {

/// With a tokenizer that is learned from the data.
TokenCodec tinyCodec(const TrainingSettings& settings, const TrainingData& data);

/// The run that the settings start from, if their model is one.
std::optional<RunFolder> parentOf(const TrainingSettings& settings);
/// Of the parent's weights, or of a file of answers; otherwise empty.
std::string parentFingerprint(const TrainingSettings& settings);

struct StartingModel {
    LanguageModel language;
    Compute compute;
    std::string baseModel;
    Abilities abilities; ///< that it will have once trained
    ModelDescription size;
    /// Of the weights under an adapter: their commit on the hub, or their fingerprint. Otherwise empty.
    std::string baseVersion;
    Warnings warnings;
};

/// A new tiny model, a pretrained one or a run's, with the markers and the second decoder that the method needs. A run
/// that is resumed gives the `baseVersion` that it began with, since its checkpoint holds no frozen weight.
StartingModel prepareModel(const TrainingSettings& settings, const TrainingData& data, const ModelLocator& locateModel,
                           const Task& task, const std::string& baseVersion = {});

} // namespace statelens
