// The operators that LibTorch has for CUDA alone, written out from their definitions for the stand-in device. With
// them the code that a GPU runs gives numbers that can be compared with the processor's.

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/zeros_like.h>
#include <torch/library.h>

namespace {

/// Takes an operator's arguments off the stack, and gives them by name.
class Arguments {
public:
    Arguments(const c10::OperatorHandle& operation, torch::jit::Stack& stack)
        : schema_(operation.schema()), values_(torch::jit::pop(stack, schema_.arguments().size())) {}

    bool has(const char* name) const { return schema_.argumentIndexWithName(name) && !(*this)[name].isNone(); }
    const c10::IValue& operator[](const char* name) const { return values_.at(*schema_.argumentIndexWithName(name)); }
    at::Tensor tensor(const char* name) const { return (*this)[name].toTensor(); }

private:
    const c10::FunctionSchema& schema_;
    std::vector<c10::IValue> values_;
};

/// Attention over sequences that lie end to end, in fp32 on the host. Its tensors are [heads, tokens, size].
class PackedAttention {
public:
    PackedAttention(const Arguments& given, std::int64_t seed)
        : like_(given.tensor("query")), queries_(byHead(like_)), keys_(byHead(given.tensor("key"))),
          values_(byHead(given.tensor("value"))), scale_(given["scale"].toDouble()),
          rate_(given["dropout_p"].toDouble()), random_(at::detail::createCPUGenerator(seed)) {
        const bool isFlash = given.has("cum_seq_q");
        TORCH_CHECK(!isFlash || like_.scalar_type() == at::kBFloat16, "FlashAttention takes no fp32");
        isCausal_ = isFlash ? given["is_causal"].toBool() : given["custom_mask_type"].toInt() == 1;
        const auto numbers = [&](const char* name) {
            const at::Tensor onDevice = given.tensor(name);
            TORCH_CHECK(onDevice.device() == like_.device() && onDevice.is_contiguous(), name, " is misplaced");
            const at::Tensor host = onDevice.cpu();
            return std::vector(host.const_data_ptr<std::int32_t>(), host.const_data_ptr<std::int32_t>() + host.numel());
        };
        const auto queryStarts = numbers(isFlash ? "cum_seq_q" : "cu_seqlens_q");
        const auto keyStarts = numbers(isFlash ? "cum_seq_k" : "cu_seqlens_k");
        const char* countsName = isFlash ? "seqused_k" : "seqlen_k";
        const auto keyCounts = given.has(countsName) ? numbers(countsName) : std::vector<std::int32_t>();
        for (std::size_t index = 0; index + 1 < queryStarts.size(); ++index) {
            const Sequence sequence{queryStarts[index], queryStarts[index + 1] - queryStarts[index], keyStarts[index],
                                    keyCounts.empty() ? keyStarts[index + 1] - keyStarts[index] : keyCounts.at(index)};
            TORCH_CHECK(sequence.queryCount <= given[isFlash ? "max_q" : "max_seqlen_q"].toInt() &&
                            sequence.keyCount <= given[isFlash ? "max_k" : "max_seqlen_k"].toInt(),
                        "a sequence is longer than the kernel was told");
            // The two kernels line a causal mask up differently unless it is square.
            TORCH_CHECK(!isCausal_ || sequence.queryCount == sequence.keyCount, "a causal mask is not square");
            sequences_.push_back(sequence);
        }
    }

    at::Tensor forward() {
        const at::Tensor output = at::zeros_like(queries_);
        for (const Sequence& one : sequences_) {
            const at::Tensor weights = weightsOf(one);
            one.ofQueries(output).copy_((weights * dropoutFor(weights)).matmul(one.ofKeys(values_)));
        }
        return asGiven(output);
    }

    /// Of the queries, keys and values. As on CUDA, a key that belongs to no sequence gets no number.
    std::array<at::Tensor, 3> backward(const at::Tensor& outputGradient) {
        const at::Tensor output = byHead(outputGradient);
        const at::Tensor queries = at::zeros_like(queries_);
        const at::Tensor keys = at::zeros_like(keys_).fill_(NAN);
        const at::Tensor values = keys.clone();
        for (const Sequence& one : sequences_) {
            const at::Tensor weights = weightsOf(one);
            const at::Tensor kept = dropoutFor(weights);
            const at::Tensor ofWeights = one.ofQueries(output).matmul(one.ofKeys(values_).mT()) * kept;
            const at::Tensor ofScores = weights * (ofWeights - (ofWeights * weights).sum(2, true)) * scale_;
            one.ofKeys(values).copy_((weights * kept).mT().matmul(one.ofQueries(output)));
            one.ofKeys(keys).copy_(ofScores.mT().matmul(one.ofQueries(queries_)));
            one.ofQueries(queries).copy_(ofScores.matmul(one.ofKeys(keys_)));
        }
        return {asGiven(queries), asGiven(keys), asGiven(values)};
    }

private:
    struct Sequence {
        std::int64_t firstQuery, queryCount, firstKey, keyCount;

        at::Tensor ofQueries(const at::Tensor& all) const { return all.narrow(1, firstQuery, queryCount); }
        at::Tensor ofKeys(const at::Tensor& all) const { return all.narrow(1, firstKey, keyCount); }
    };

    /// The memory-efficient kernel's tensors have a first dimension of one.
    static at::Tensor byHead(const at::Tensor& given) {
        TORCH_CHECK(given.stride(-1) == 1, "a head's numbers do not lie together");
        return (given.dim() == 4 ? given[0] : given).cpu().to(at::kFloat).transpose(0, 1);
    }

    at::Tensor asGiven(const at::Tensor& result) const {
        const at::Tensor byToken = result.transpose(0, 1).contiguous().to(like_.options());
        return like_.dim() == 4 ? byToken.unsqueeze(0) : byToken;
    }

    at::Tensor weightsOf(const Sequence& one) const {
        const at::Tensor scores = one.ofQueries(queries_).matmul(one.ofKeys(keys_).mT()) * scale_;
        if (isCausal_) {
            scores.masked_fill_(at::ones({one.queryCount, one.keyCount}, at::kBool).triu(1), -INFINITY);
        }
        return scores.softmax(2);
    }

    at::Tensor dropoutFor(const at::Tensor& weights) {
        return rate_ == 0 ? at::ones({}) : at::empty(weights.sizes()).bernoulli_(1 - rate_, random_) / (1 - rate_);
    }

    at::Tensor like_;
    at::Tensor queries_;
    at::Tensor keys_;
    at::Tensor values_;
    double scale_;
    double rate_;
    at::Generator random_;
    bool isCausal_ = false;
    std::vector<Sequence> sequences_;
};

/// Both kernels give the output, a log-sum-exp, and then the state of their dropout, which here is a seed.
void attendForward(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
    const Arguments given(operation, *stack);
    const at::Tensor seed = at::empty({}, at::kLong).random_();
    const at::Tensor unused = at::empty({0}, given.tensor("query").options());
    torch::jit::push(*stack, PackedAttention(given, seed.item<std::int64_t>()).forward(), unused, seed, unused.clone());
    if (given.has("cum_seq_q")) {
        stack->emplace_back(unused.clone());
    } else {
        torch::jit::push(*stack, given["max_seqlen_q"], given["max_seqlen_k"]);
    }
}

void attendBackward(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
    const Arguments given(operation, *stack);
    const bool isFlash = given.has("cum_seq_q");
    PackedAttention attention(given, given.tensor(isFlash ? "rng_state" : "philox_seed").item<std::int64_t>());
    for (const at::Tensor& gradient :
         attention.backward(given.tensor(isFlash ? "grad_out" : "grad_out_").contiguous())) {
        stack->emplace_back(gradient);
    }
    if (!isFlash) {
        stack->emplace_back(at::Tensor());
    }
}

at::Tensor productInType(const at::Tensor& a, const at::Tensor& b, at::ScalarType type) {
    TORCH_CHECK(a.device() == b.device() && a.scalar_type() == b.scalar_type(), "the factors differ in device or type");
    return a.cpu().to(type).mm(b.cpu().to(type)).to(a.device());
}

at::Tensor& addProductInType(const at::Tensor& addend, const at::Tensor& a, const at::Tensor& b, at::ScalarType type,
                             const at::Scalar& beta, const at::Scalar& alpha, at::Tensor& result) {
    return result.copy_(addend * beta + productInType(a, b, type) * alpha);
}

} // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
    for (const std::string kernel : {"_flash_attention", "_efficient_attention"}) {
        library.impl((kernel + "_forward").c_str(), torch::CppFunction::makeFromBoxedFunction<&attendForward>());
        library.impl((kernel + "_backward").c_str(), torch::CppFunction::makeFromBoxedFunction<&attendBackward>());
    }
    library.impl("mm.dtype", productInType);
    library.impl("addmm.dtype_out", addProductInType);
}
