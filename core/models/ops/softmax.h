#pragma once

#include "models/ops/pass.h"

namespace statelens {

/// How many rows of logits to hold at once, given a budget in numbers for the CPU. A GPU takes more.
std::int64_t rowsPerChunk(std::int64_t vocabulary, std::int64_t cpuBudget, const Pass& pass);

/// Gives the tokens probability zero.
void ban(const at::Tensor& logits, const std::vector<std::int32_t>& tokens);

/// [rows, vocabulary] to fp32 [rows]: the logarithm of each softmax's denominator.
at::Tensor logNormalisers(const at::Tensor& logits, const Pass& pass);

/// Overwrites the logits with their probabilities times each row's scale.
void toProbabilities(const at::Tensor& logits, const at::Tensor& normalisers, const at::Tensor& scales,
                     const Pass& pass);

} // namespace statelens
