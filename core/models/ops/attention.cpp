#include "models/ops/attention.h"

#include "models/ops/fused_attention.h"

#include <ATen/Parallel.h>

namespace statelens {
namespace {

/// Attention by the CPU kernels, in fp32, a head of a segment at a time.
class UnpaddedAttention {
public:
    UnpaddedAttention(AttentionInputs inputs, const AttentionPlan& plan, cpu::Mask mask)
        : inputs_(std::move(inputs)), segments_(plan.segments), causal_(plan.causal), bias_(plan.positionBias),
          longestKeys_(plan.longestKeys()), mask_(mask) {}

    at::Tensor forward(const std::vector<std::int64_t>& keyRows) const {
        const at::Tensor output = at::empty(inputs_.queries.sizes(), at::kFloat);
        float* outputs = output.data_ptr<float>();
        forEachHead(keyRows, [&](const cpu::Head& head, const Offsets& offsets) {
            cpuKernels().attend(head, outputs + offsets.query);
        });
        return output.to(inputs_.queries.scalar_type());
    }

    Gradients backward(const at::Tensor& outputGradient) const {
        const at::Tensor output = outputGradient.to(at::kFloat);
        const at::Tensor queries = at::empty(inputs_.queries.sizes(), at::kFloat);
        const at::Tensor keys = at::zeros(inputs_.keys.sizes(), at::kFloat);
        const at::Tensor values = at::zeros(inputs_.values.sizes(), at::kFloat);
        const auto biasWidth = 2 * longestKeys_ - 1;
        const at::Tensor bias =
            bias_.defined() ? at::zeros({std::ssize(segments_), inputs_.heads, biasWidth}, at::kFloat) : at::Tensor();
        forEachHead({}, [&](const cpu::Head& head, const Offsets& offsets) {
            cpuKernels().attendBackward(
                head, {output.const_data_ptr<float>() + offsets.query, queries.data_ptr<float>() + offsets.query,
                       keys.data_ptr<float>() + offsets.key, values.data_ptr<float>() + offsets.key,
                       bias.defined() ? bias.data_ptr<float>() + offsets.job * biasWidth + longestKeys_ - 1 : nullptr});
        });
        const auto type = inputs_.queries.scalar_type();
        return {queries.to(type), keys.to(type), values.to(type), bias.defined() ? bias.sum(0) : bias};
    }

private:
    struct Offsets {
        std::int64_t job;
        std::int64_t query;
        std::int64_t key;
    };

    /// Copies one head's columns of the segment's rows, as fp32.
    static void gather(const at::Tensor& tokens, const Segment& segment, const std::vector<std::int64_t>& keyRows,
                       std::int64_t column, std::int64_t size, float* to) {
        const auto width = tokens.size(1);
        const auto copyFrom = [&](const auto* from) {
            for (auto key = segment.keyBegin; key < segment.keyBegin + segment.keyCount; ++key, to += size) {
                std::copy_n(from + (keyRows.empty() ? key : keyRows[key]) * width + column, size, to);
            }
        };
        if (tokens.scalar_type() == at::kFloat) {
            copyFrom(tokens.const_data_ptr<float>());
        } else {
            copyFrom(tokens.const_data_ptr<at::BFloat16>());
        }
    }

    template <typename Visit>
    void forEachHead(const std::vector<std::int64_t>& keyRows, const Visit& visit) const {
        const at::Tensor queries = inputs_.queries.to(at::kFloat);
        const auto width = queries.size(1);
        const auto size = width / inputs_.heads;

        const bool gathers = !keyRows.empty() || inputs_.keys.scalar_type() != at::kFloat;
        at::parallel_for(0, std::ssize(segments_) * inputs_.heads, 1, [&](std::int64_t first, std::int64_t last) {
            const auto kernelScratch = cpu::queryBlock * (2 * longestKeys_ + size);
            const at::Tensor scratch = at::empty({kernelScratch + 2 * longestKeys_ * size}, at::kFloat);
            float* keys = scratch.data_ptr<float>() + kernelScratch;
            float* values = keys + longestKeys_ * size;
            for (auto job = first; job < last; ++job) {
                const Segment& segment = segments_[job / inputs_.heads];
                const auto headIndex = job % inputs_.heads;
                const Offsets offsets{job, segment.queryBegin * width + headIndex * size,
                                      segment.keyBegin * width + headIndex * size};
                if (gathers) {
                    gather(inputs_.keys, segment, keyRows, headIndex * size, size, keys);
                    gather(inputs_.values, segment, keyRows, headIndex * size, size, values);
                }
                const float* bias = bias_.defined()
                                        ? bias_.const_data_ptr<float>() + headIndex * bias_.size(1) + longestKeys_ - 1
                                        : nullptr;
                visit(cpu::Head{.queryCount = segment.queryCount,
                                .keyCount = segment.keyCount,
                                .size = size,
                                .stride = width,
                                .keyStride = gathers ? size : width,
                                .queries = queries.const_data_ptr<float>() + offsets.query,
                                .keys = gathers ? keys : inputs_.keys.const_data_ptr<float>() + offsets.key,
                                .values = gathers ? values : inputs_.values.const_data_ptr<float>() + offsets.key,
                                .scale = static_cast<float>(inputs_.scale),
                                .causal = causal_,
                                .bias = bias,
                                .mask = {mask_.rate, Random(mask_.key).fork(job).next()},
                                .scratch = scratch.data_ptr<float>()},
                      offsets);
            }
        });
    }

    AttentionInputs inputs_;
    std::vector<Segment> segments_;
    bool causal_;
    at::Tensor bias_;
    std::int64_t longestKeys_;
    cpu::Mask mask_;
};

} // namespace

std::int64_t AttentionPlan::longestKeys() const {
    return std::ranges::max(segments, {}, &Segment::keyCount).keyCount;
}

at::Tensor attend(const AttentionInputs& inputs, const AttentionPlan& plan, Pass& pass) {
    if (!pass.cpuKernels) {
        return attendFused(inputs, plan, pass);
    }
    const auto attention = std::make_shared<UnpaddedAttention>(inputs, plan, pass.drawMask(pass.dropout.attention));
    std::vector<at::Tensor> differentiated{inputs.queries, inputs.keys, inputs.values};
    if (plan.positionBias.defined()) {
        differentiated.push_back(plan.positionBias);
    }
    return differentiable(
        differentiated, [&] { return attention->forward(plan.keyRows); },
        [attention](const at::Tensor& gradient) { return attention->backward(gradient); });
}

} // namespace statelens
