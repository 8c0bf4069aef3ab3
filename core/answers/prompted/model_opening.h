#pragma once

#include "answers/prompted/prompted_model.h"

namespace statelens {

/// The model that a prompted run asks: its server, or the very weights that it was made with.
std::unique_ptr<PromptedModel> openPromptedModel(const RunFolder& run, const RunRecord& record, const PromptKit& kit,
                                                 const PredictorOptions& options, const Task& task);

} // namespace statelens
