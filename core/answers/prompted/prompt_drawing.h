#pragma once

#include "answers/prompted/prompt.h"
#include "training/training_data.h"
#include <array>

namespace statelens {

/// A prompt as the settings and the training data give it, before any model has been looked at.
struct DrawnPrompt {
    PromptKit kit;
    std::vector<Example> sources; ///< of its examples, in the training split
    Warnings warnings;
};

/// Every method draws the same examples for a seed, and fewer examples are the first of more. Annotated contexts come
/// first, and a transcript gives a second one only when each has given one.
DrawnPrompt drawPrompt(const TrainingSettings& settings, const TrainingData& data, const Task& task);

/// The plain text of the prompts for the state and for the next sentence, at an early context of the dev data. What
/// the model would write on its scratchpad stands as "…".
std::array<std::string, 2> previewPrompts(const TrainingSettings& settings, const TrainingData& data, const Task& task);

} // namespace statelens
