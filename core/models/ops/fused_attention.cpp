#include "models/ops/fused_attention.h"

#include "models/ops/padded_attention.h"

namespace statelens {
namespace {

bool suitsPackedKernels(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass) {
    constexpr std::int64_t widestHead = 128;
    const auto size = inputs.width() / inputs.heads;
    if (pass.device.is_cpu() || plan.positionBias.defined() || plan.forest || size % 8 != 0 || size > widestHead) {
        return false;
    }
    if (!pass.learning) {
        return true;
    }
    // Their backward passes take each segment's keys to end where the next one's begin.
    const at::Tensor& seen = inputs.attendsToItself() ? inputs.projected : inputs.keysAndValues;
    return (pass.productType == at::kBFloat16 || pass.dropout.attention == 0) && plan.coversKeys(seen.size(0));
}

at::Tensor boundsOf(const AttentionPlan& plan, const Pass& pass) {
    std::vector<std::int32_t> bounds;
    const auto addRow = [&](std::int64_t Segment::*field, std::int64_t end) {
        for (const Segment& segment : plan.segments) {
            bounds.push_back(static_cast<std::int32_t>(segment.*field));
        }
        bounds.push_back(static_cast<std::int32_t>(end));
    };
    const Segment& last = plan.segments.back();
    addRow(&Segment::queryBegin, last.queryBegin + last.queryCount);
    addRow(&Segment::keyBegin, last.keyBegin + last.keyCount);
    addRow(&Segment::keyCount, 0);
    return pass.tensor(bounds).view({3, -1});
}

/// CUDA has kernels for sequences that lie end to end: FlashAttention in bf16, and the memory-efficient one in fp32.
at::Tensor attendPacked(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass) {
    if (!plan.bounds.defined()) {
        plan.bounds = boundsOf(plan, pass);
    }
    const auto mostQueries = plan.longestQueries();
    const auto keyCounts = pass.learning ? std::nullopt : std::optional(plan.bounds[2].slice(0, 0, -1));
    const auto [queries, keys, values] = splitByHead(inputs);
    const at::Tensor output =
        pass.productType == at::kBFloat16
            ? std::get<0>(at::_flash_attention_forward(queries, keys, values, plan.bounds[0], plan.bounds[1],
                                                       mostQueries, plan.longestKeys(), pass.dropout.attention,
                                                       plan.causal, false, inputs.scale, {}, {}, keyCounts))
            : std::get<0>(at::_efficient_attention_forward(
                  queries.unsqueeze(0), keys.unsqueeze(0), values.unsqueeze(0), {}, plan.bounds[0], plan.bounds[1],
                  mostQueries, plan.longestKeys(), 0, plan.causal ? 1 : 0, pass.learning, inputs.scale, keyCounts));
    return output.reshape({-1, inputs.width()});
}

} // namespace

at::Tensor attendFused(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass) {
    return suitsPackedKernels(inputs, plan, pass) ? attendPacked(inputs, plan, pass) : attendPadded(inputs, plan, pass);
}

} // namespace statelens
