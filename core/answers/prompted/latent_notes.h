#pragma once

#include "answers/prompted/prompt_drawing.h"
#include "answers/prompted/prompted_model.h"

namespace statelens {

/// Fills in the facts of the prompt's unannotated examples, step by step. Shown the annotated ones, the model samples
/// states, and the readable one under which the true next sentence is likeliest is kept (Li, Nye and Andreas 2023).
/// It adds a warning for steps that get none, and gives a sentence on how well it did.
std::string imputeNotes(DrawnPrompt& drawn, PromptedModel& model, const TrainingData& data,
                        const TrainingSettings& settings, const Task& task);

} // namespace statelens
