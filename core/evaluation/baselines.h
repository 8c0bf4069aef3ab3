#pragma once

#include "evaluation/audit.h"

namespace statelens {

/// What each metric gives on `data` without any model. Those that need the judge take at most 100 contexts.
std::vector<Baseline> trivialBaselines(const Corpus& training, const Corpus& data, const std::string& layer,
                                       const Task& task);

} // namespace statelens
