#pragma once

#include "training/language_model.h"
#include "training/setting_checks.h"
#include "training/training_data.h"

namespace statelens {

std::unique_ptr<Tokenizer> learnTinyTokenizer(const TrainingSettings& settings, const TrainingData& data);

/// The run that the settings start from, if their model is one.
std::optional<RunFolder> parentOf(const TrainingSettings& settings);
/// Of the parent's weights; empty without a parent.
std::string parentFingerprint(const TrainingSettings& settings);

struct StartingModel {
    LanguageModel language;
    Compute compute;
    std::string baseModel;
    Abilities abilities; ///< that it will have once trained
    ModelSize size;
};

/// A new tiny model, a pretrained one or a run's, with the markers and the second decoder that the method needs.
StartingModel prepareModel(const TrainingSettings& settings, const TrainingData& data, const ModelLocator& locateModel,
                           const Task& task);

} // namespace statelens
