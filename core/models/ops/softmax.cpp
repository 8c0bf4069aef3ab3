#include "models/ops/softmax.h"

#include <ATen/Parallel.h>

namespace statelens {
namespace {

template <typename Visit>
void forEachRow(const at::Tensor& logits, const Visit& visit) {
    const auto width = logits.size(1);
    at::parallel_for(0, logits.size(0), 1 + 16384 / width, [&](std::int64_t first, std::int64_t last) {
        for (auto row = first; row < last; ++row) {
            visit(row, row * width, (row + 1) * width);
        }
    });
}

} // namespace

std::int64_t rowsPerChunk(std::int64_t vocabulary, std::int64_t cpuBudget, const Pass& pass) {
    // A softmax keeps up to four fp32 copies of its logits.
    const std::int64_t numbers = pass.workingBytes / 16;
    return std::max<std::int64_t>(1, (pass.device.is_cpu() ? std::min(cpuBudget, numbers) : numbers) / vocabulary);
}

void ban(const at::Tensor& logits, const std::vector<std::int32_t>& tokens) {
    for (const auto token : tokens) {
        logits.select(1, token).fill_(-std::numeric_limits<double>::infinity());
    }
}

at::Tensor logNormalisers(const at::Tensor& logits, const Pass& pass) {
    if (!pass.cpuKernels) {
        return at::logsumexp(logits.to(at::kFloat), 1);
    }
    at::Tensor normalisers = at::empty({logits.size(0)}, at::kFloat);
    float* results = normalisers.data_ptr<float>();
    const cpu::Values values = valuesOf(logits);
    forEachRow(logits, [&](std::int64_t row, std::int64_t begin, std::int64_t end) {
        results[row] = cpuKernels().logSumExp(values, begin, end);
    });
    return normalisers;
}

void toProbabilities(const at::Tensor& logits, const at::Tensor& normalisers, const at::Tensor& scales,
                     const Pass& pass) {
    if (!pass.cpuKernels) {
        at::Tensor result = logits;
        at::mul_out(result, (logits - normalisers.unsqueeze(1)).exp_(), scales.unsqueeze(1));
        return;
    }
    const float* factors = scales.const_data_ptr<float>();
    const float* shifts = normalisers.const_data_ptr<float>();
    const cpu::Values values = valuesOf(logits);
    forEachRow(logits, [&](std::int64_t row, std::int64_t begin, std::int64_t end) {
        cpuKernels().scaledExp(values, begin, end, shifts[row], factors[row]);
    });
}

} // namespace statelens
