#include "models/cpu/kernel_table.h"

const statelens::cpu::Kernels statelens::cpu::baselineKernels = kernelTable;
