#pragma once

#include "models/cpu/attention_kernels.h"
#include "models/cpu/in_place_attention_kernel.h"
#include "models/cpu/row_kernels.h"

namespace statelens::cpu {
namespace {

/// The kernels as compiled for the including file's instruction set.
constexpr Kernels kernelTable{multiply, transpose, attend,    attendBackward,    attendInPlace, copy,     add,
                              dropout,  gelu,      normalise, normaliseBackward, logSumExp,     scaledExp};

} // namespace
} // namespace statelens::cpu
