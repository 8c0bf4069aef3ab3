#pragma once

#include "evaluation/metric.h"

namespace statelens {

Json toJson(const Evaluation& evaluation, bool withRows);
void writeEvaluation(const std::filesystem::path& file, const Evaluation& evaluation);
/// The intervals of a file of format 1 are worked out anew from its rows. The file stays as it is.
Evaluation readEvaluation(const std::filesystem::path& file);

} // namespace statelens
