#include "models/ops/fused_attention.h"

namespace statelens {
namespace {

AttentionPlan::Padded pad(const AttentionPlan& plan, const Pass& pass) {
    const auto mostKeys = plan.longestKeys();
    const auto mostQueries = std::ranges::max(plan.segments, {}, &Segment::queryCount).queryCount;
    std::vector<std::int64_t> queryRows;
    std::vector<std::int64_t> keyRows;
    std::vector<std::int64_t> realQueries;
    std::vector<std::int64_t> positions;
    std::vector<std::int64_t> lastVisible;
    // Padding repeats a segment's last row, so that every row is finite and has a key to see.
    for (const Segment& segment : plan.segments) {
        for (std::int64_t i = 0; i < mostQueries; ++i) {
            const auto query = std::min(i, segment.queryCount - 1);
            if (i == query) {
                realQueries.push_back(std::ssize(queryRows));
            }
            queryRows.push_back(segment.queryBegin + query);
            positions.push_back(query + segment.keyCount - segment.queryCount);
            lastVisible.push_back(plan.causal ? positions.back() : segment.keyCount - 1);
        }
        for (std::int64_t i = 0; i < mostKeys; ++i) {
            const auto key = segment.keyBegin + std::min(i, segment.keyCount - 1);
            keyRows.push_back(plan.keyRows.empty() ? key : plan.keyRows[key]);
        }
    }
    const at::Tensor keyPositions = at::arange(mostKeys, at::device(pass.device).dtype(at::kLong));
    at::Tensor mask = keyPositions <= pass.tensor(lastVisible).view({-1, 1, mostQueries, 1});
    if (plan.positionBias.defined()) {
        const at::Tensor offsets = keyPositions - pass.tensor(positions).view({-1, 1}) + (mostKeys - 1);
        const at::Tensor bias = plan.positionBias.index_select(1, offsets.view(-1))
                                    .view({plan.positionBias.size(0), -1, mostQueries, mostKeys})
                                    .transpose(0, 1);
        mask = bias.masked_fill(~mask, -std::numeric_limits<double>::infinity()).to(pass.productType).contiguous();
    }
    return {pass.tensor(queryRows), pass.tensor(keyRows), pass.tensor(realQueries), mask};
}

at::Tensor attendPadded(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass) {
    const AttentionPlan::Padded& padded = plan.padded ? *plan.padded : plan.padded.emplace(pad(plan, pass));
    const auto width = inputs.queries.size(1);
    const auto byHead = [&](const at::Tensor& tokens, const at::Tensor& rows) { // [segments, heads, longest, size]
        return tokens.index_select(0, rows)
            .view({std::ssize(plan.segments), -1, inputs.heads, width / inputs.heads})
            .transpose(1, 2);
    };
    const at::Tensor output = at::scaled_dot_product_attention(
        byHead(inputs.queries, padded.queryRows), byHead(inputs.keys, padded.keyRows),
        byHead(inputs.values, padded.keyRows), padded.mask, pass.dropout.attention, false, inputs.scale);
    return output.transpose(1, 2).reshape({-1, width}).index_select(0, padded.realQueries);
}

bool suitsPackedKernels(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass) {
    constexpr std::int64_t widestHead = 128;
    const auto size = inputs.queries.size(1) / inputs.heads;
    if (!pass.device.is_cuda() || plan.positionBias.defined() || !plan.keyRows.empty() || size % 8 != 0 ||
        size > widestHead) {
        return false;
    }
    if (!pass.learning) {
        return true;
    }
    // Their backward passes take each segment's keys to end where the next one's begin.
    std::int64_t end = 0;
    const auto follows = [&](const Segment& segment) {
        return std::exchange(end, segment.keyBegin + segment.keyCount) == segment.keyBegin;
    };
    return (pass.productType == at::kBFloat16 || pass.dropout.attention == 0) &&
           std::ranges::all_of(plan.segments, follows) && end == inputs.keys.size(0);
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
    const auto mostQueries = std::ranges::max(plan.segments, {}, &Segment::queryCount).queryCount;
    const auto keyCounts = pass.learning ? std::nullopt : std::optional(plan.bounds[2].slice(0, 0, -1));
    const auto byHead = [&](const at::Tensor& tokens) { return tokens.view({tokens.size(0), inputs.heads, -1}); };
    const at::Tensor queries = byHead(inputs.queries);
    const at::Tensor keys = byHead(inputs.keys);
    const at::Tensor values = byHead(inputs.values);
    const at::Tensor output =
        pass.productType == at::kBFloat16
            ? std::get<0>(at::_flash_attention_forward(queries, keys, values, plan.bounds[0], plan.bounds[1],
                                                       mostQueries, plan.longestKeys(), pass.dropout.attention,
                                                       plan.causal, false, inputs.scale, {}, {}, keyCounts))
            : std::get<0>(at::_efficient_attention_forward(
                  queries.unsqueeze(0), keys.unsqueeze(0), values.unsqueeze(0), {}, plan.bounds[0], plan.bounds[1],
                  mostQueries, plan.longestKeys(), 0, plan.causal ? 1 : 0, pass.learning, inputs.scale, keyCounts));
    return output.reshape(inputs.queries.sizes());
}

} // namespace

at::Tensor attendFused(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass) {
    return suitsPackedKernels(inputs, plan, pass) ? attendPacked(inputs, plan, pass) : attendPadded(inputs, plan, pass);
}

} // namespace statelens
