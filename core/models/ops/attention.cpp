#include "models/ops/attention.h"

#include "models/ops/fused_attention.h"
#include "models/ops/in_place_attention.h"

#include <ATen/Parallel.h>

namespace statelens {
namespace {

/// One head's columns of a matrix whose rows are tokens.
struct Columns {
    Columns(const at::Tensor& matrix, std::int64_t first)
        : values(valuesOf(matrix)), stride(matrix.size(1)), first(first) {}

    cpu::Rows from(std::int64_t row, std::int64_t column) const {
        return {values, row * stride + first + column, stride};
    }

    cpu::Values values;
    std::int64_t stride;
    std::int64_t first;
};

/// The queries, keys and values of some inputs, or of their gradients.
struct Operands {
    explicit Operands(const AttentionInputs& inputs)
        : queries(inputs.projected, 0),
          keys(inputs.attendsToItself() ? Columns(inputs.projected, inputs.width()) : Columns(inputs.keysAndValues, 0)),
          values(keys) {
        values.first += inputs.keyWidth();
    }

    Columns queries;
    Columns keys;
    Columns values;
};

at::Tensor emptyOutputFor(const AttentionInputs& inputs) {
    return at::empty({inputs.projected.size(0), inputs.width()}, inputs.projected.scalar_type());
}

/// Attention by the CPU kernels, in fp32, a head of a segment at a time.
class UnpaddedAttention {
public:
    UnpaddedAttention(AttentionInputs inputs, const AttentionPlan& plan, cpu::Mask mask)
        : inputs_(std::move(inputs)), size_(inputs_.headSize()), segments_(plan.segments), forest_(plan.forest),
          causal_(plan.causal), bias_(plan.positionBias), longestKeys_(plan.longestKeys()),
          longestQueries_(plan.longestQueries()),
          coversKeys_(inputs_.attendsToItself() || plan.coversKeys(inputs_.keysAndValues.size(0))), mask_(mask) {}

    at::Tensor forward() const {
        at::Tensor output = emptyOutputFor(inputs_);
        const Columns outputs(output, 0);
        forEachHead(1, [&](const cpu::Head& head, const Job& job) {
            cpuKernels().attend(head, job.spare);
            copy(dense(job.spare), outputs.from(job.segment.queryBegin, job.column), head.queryCount);
        });
        return output;
    }

    /// For `projected`, `keysAndValues` if that is given, and the position bias.
    Gradients backward(const at::Tensor& outputGradient) const {
        AttentionInputs gradients = inputs_;
        const bool hasUnusedColumns = !inputs_.attendsToItself() && inputs_.projected.size(1) > inputs_.width();
        gradients.projected = hasUnusedColumns ? at::zeros_like(inputs_.projected) : at::empty_like(inputs_.projected);
        if (!inputs_.attendsToItself()) {
            const at::Tensor& seen = inputs_.keysAndValues;
            gradients.keysAndValues = coversKeys_ || forest_ ? at::empty_like(seen) : at::zeros_like(seen);
        }
        const at::Tensor toSeen =
            inputs_.attendsToItself() ? gradients.projected.slice(1, inputs_.width()) : gradients.keysAndValues;
        // In a forest many segments see one key. Each head adds their gradients up in its own columns, on one thread.
        const at::Tensor sums = forest_ ? at::zeros({toSeen.size(0), 2 * inputs_.width()}, at::kFloat) : at::Tensor();
        const auto biasWidth = 2 * longestKeys_ - 1;
        const at::Tensor bias =
            bias_.defined() ? at::zeros({std::ssize(segments_), inputs_.heads, biasWidth}, at::kFloat) : at::Tensor();
        const Columns from(outputGradient, 0);
        const Operands to(gradients);
        forEachHead(forest_ ? std::ssize(segments_) : 1, [&](const cpu::Head& head, const Job& job) {
            float* output = job.spare;
            float* queries = output + head.queryCount * size_;
            float* keys = queries + head.queryCount * size_;
            float* values = keys + head.keyCount * size_;
            copy(from.from(job.segment.queryBegin, job.column), dense(output), head.queryCount);
            std::fill_n(keys, 2 * head.keyCount * size_, 0.0F);
            cpuKernels().attendBackward(
                head, {output, queries, keys, values,
                       bias.defined() ? bias.data_ptr<float>() + job.index * biasWidth + longestKeys_ - 1 : nullptr});
            copy(dense(queries), to.queries.from(job.segment.queryBegin, job.column), head.queryCount);
            if (forest_) {
                addToRows(keys, job.segment, sums, job.column);
                addToRows(values, job.segment, sums, inputs_.width() + job.column);
            } else {
                copy(dense(keys), to.keys.from(job.segment.keyBegin, job.column), head.keyCount);
                copy(dense(values), to.values.from(job.segment.keyBegin, job.column), head.keyCount);
            }
        });
        if (forest_ && inputs_.keyHeads == inputs_.heads) {
            toSeen.copy_(sums);
        } else if (forest_) {
            toSeen.copy_(sums.view({sums.size(0), 2 * inputs_.keyHeads, -1, size_}).sum(2).flatten(1));
        }
        Gradients all{gradients.projected};
        if (!inputs_.attendsToItself()) {
            all.push_back(gradients.keysAndValues);
        }
        all.push_back(bias.defined() ? bias.sum(0) : bias);
        return all;
    }

private:
    struct Job {
        std::int64_t index;
        const Segment& segment;
        std::int64_t column;
        float* spare; ///< room for two of the head's matrices by query, and two by key
    };

    cpu::Rows dense(float* numbers) const { return {{numbers}, 0, size_}; }
    void copy(const cpu::Rows& from, const cpu::Rows& to, std::int64_t rows) const {
        cpuKernels().copy(from, to, rows, size_);
    }

    void addToRows(float* byKey, const Segment& segment, const at::Tensor& sums, std::int64_t column) const {
        float* first = sums.data_ptr<float>() + column;
        const auto stride = sums.size(1);
        for (std::int64_t key = 0; key < segment.keyCount; ++key) {
            cpuKernels().add({byKey + key * size_}, first + forest_->rows[segment.keyBegin + key] * stride, 0, size_);
        }
    }

    /// Where the kernel finds one head of a segment's keys or values, and their stride. They are copied to `spare` if
    /// they are bf16, or scattered over `rows`.
    std::pair<const float*, std::int64_t> locate(const Columns& columns, std::int64_t begin, std::int64_t count,
                                                 std::int64_t column, const std::int64_t* rows, float* spare) const {
        if (rows != nullptr) {
            for (std::int64_t first = 0, end = 1; first < count; first = end++) {
                while (end < count && rows[begin + end] == rows[begin + end - 1] + 1) {
                    ++end;
                }
                copy(columns.from(rows[begin + first], column), dense(spare + first * size_), end - first);
            }
        } else if (columns.values.bf16) {
            copy(columns.from(begin, column), dense(spare), count);
        } else {
            return {static_cast<const float*>(columns.values.data) + columns.from(begin, column).first, columns.stride};
        }
        return {spare, size_};
    }

    /// One thread takes `together` segments of a head in a row: 1, or all of them.
    template <typename Visit>
    void forEachHead(std::int64_t together, const Visit& visit) const {
        const Operands operands(inputs_);
        const std::int64_t* keyRows = forest_ ? forest_->rows.data() : nullptr;
        const auto tasks = std::ssize(segments_) / together * inputs_.heads;
        at::parallel_for(0, tasks, 1, [&](std::int64_t first, std::int64_t last) {
            const auto kernelScratch = cpu::queryBlock * (2 * longestKeys_ + size_);
            const auto byQuery = longestQueries_ * size_;
            const auto byKey = longestKeys_ * size_;
            const at::Tensor scratch = at::empty({kernelScratch + 3 * byQuery + 4 * byKey}, at::kFloat);
            float* copies = scratch.data_ptr<float>() + kernelScratch;
            for (auto turn = first * together; turn < last * together; ++turn) {
                const auto segmentIndex = together == 1 ? turn / inputs_.heads : turn % together;
                const auto headIndex = turn / together % inputs_.heads;
                const auto index = segmentIndex * inputs_.heads + headIndex;
                const Segment& segment = segments_[segmentIndex];
                const Job job{index, segment, headIndex * size_, copies + byQuery + 2 * byKey};
                const auto keyColumn = headIndex / (inputs_.heads / inputs_.keyHeads) * size_;
                const auto [queries, queryStride] =
                    locate(operands.queries, segment.queryBegin, segment.queryCount, job.column, nullptr, copies);
                const auto [keys, keyStride] =
                    locate(operands.keys, segment.keyBegin, segment.keyCount, keyColumn, keyRows, copies + byQuery);
                const float* values = locate(operands.values, segment.keyBegin, segment.keyCount, keyColumn, keyRows,
                                             copies + byQuery + byKey)
                                          .first;
                const float* bias = bias_.defined()
                                        ? bias_.const_data_ptr<float>() + headIndex * bias_.size(1) + longestKeys_ - 1
                                        : nullptr;
                visit(cpu::Head{.queryCount = segment.queryCount,
                                .keyCount = segment.keyCount,
                                .size = size_,
                                .queryStride = queryStride,
                                .keyStride = keyStride,
                                .queries = queries,
                                .keys = keys,
                                .values = values,
                                .scale = static_cast<float>(inputs_.scale),
                                .causal = causal_,
                                .bias = bias,
                                .mask = {mask_.rate, Random(mask_.key).fork(index).next()},
                                .scratch = scratch.data_ptr<float>(),
                                .hiddenFrom = forest_ ? &forest_->hiddenFrom[segment.keyBegin] : nullptr},
                      job);
            }
        });
    }

    AttentionInputs inputs_;
    std::int64_t size_;
    std::vector<Segment> segments_;
    std::shared_ptr<const ForestKeys> forest_;
    bool causal_;
    at::Tensor bias_;
    std::int64_t longestKeys_;
    std::int64_t longestQueries_;
    bool coversKeys_;
    cpu::Mask mask_;
};

} // namespace

std::int64_t AttentionPlan::longestQueries() const {
    return std::ranges::max(segments, {}, &Segment::queryCount).queryCount;
}

bool AttentionPlan::coversKeys(std::int64_t rows) const {
    std::int64_t end = 0;
    for (const Segment& segment : segments) {
        if (segment.keyBegin != end) {
            return false;
        }
        end += segment.keyCount;
    }
    return end == rows;
}

std::int64_t AttentionPlan::longestKeys() const {
    return std::ranges::max(segments, {}, &Segment::keyCount).keyCount;
}

at::Tensor attend(const AttentionInputs& inputs, const AttentionPlan& plan, Pass& pass) {
    if (!pass.cpuKernels) {
        return attendFused(inputs, plan, pass);
    }
    const cpu::Mask mask = pass.drawMask(pass.dropout.attention);
    const auto isInPlace = [&](const Segment& segment) { return attendsInPlace(inputs, plan, segment, pass); };
    if (mask.rate == 0 && std::ranges::any_of(plan.segments, isInPlace)) {
        AttentionPlan gathered{.causal = plan.causal, .forest = plan.forest};
        std::vector<Segment> inPlace;
        std::ranges::partition_copy(plan.segments, std::back_inserter(inPlace), std::back_inserter(gathered.segments),
                                    isInPlace);
        at::Tensor output =
            gathered.segments.empty() ? emptyOutputFor(inputs) : UnpaddedAttention(inputs, gathered, mask).forward();
        attendInPlace(inputs, *plan.forest, inPlace, output);
        return output;
    }
    const auto attention = std::make_shared<UnpaddedAttention>(inputs, plan, mask);
    std::vector<at::Tensor> differentiated{inputs.projected};
    if (!inputs.attendsToItself()) {
        differentiated.push_back(inputs.keysAndValues);
    }
    if (plan.positionBias.defined()) {
        differentiated.push_back(plan.positionBias);
    }
    return differentiable(
        differentiated, [&] { return attention->forward(); },
        [attention](const at::Tensor& gradient) { return attention->backward(gradient); });
}

} // namespace statelens
