#pragma once

#include "models/network/architecture.h"

namespace statelens {

/// One of Transformers' tensors, as a part of a weight that may also hold others, or padding.
struct NamedWeight {
    WeightPointer weight;
    WeightKind kind;
    std::vector<std::int64_t> shape;
    std::int64_t offset = 0; ///< in numbers
    bool isStoredTransposed = false;

    /// The same part of a tensor that is laid out like the weight, as a view.
    at::Tensor within(const at::Tensor& whole) const {
        return whole.detach().view(-1).narrow(0, offset, c10::multiply_integers(shape)).view(shape);
    }
    at::Tensor value() const { return within(weight->value); }
};

/// By the names that Transformers saves.
using WeightMap = std::map<std::string, NamedWeight>;

/// Gives a weight's first value, on any device; undefined for an output table that is the token table.
using TensorSource = std::function<at::Tensor(const WeightSpec&)>;

inline bool isByToken(WeightKind kind) {
    return kind == WeightKind::TokenTable || kind == WeightKind::OutputTable || kind == WeightKind::OutputBias;
}

/// How many parameters they hold. BART's output bias is never trained, and is none.
inline std::size_t numbersIn(const WeightMap& weights) {
    std::size_t count = 0;
    for (const auto& [name, named] : weights) {
        count += named.kind == WeightKind::OutputBias ? 0 : c10::multiply_integers(named.shape);
    }
    return count;
}

/// The name of the layer that a weight belongs to.
inline std::string moduleOf(const std::string& weightName) {
    return weightName.substr(0, weightName.rfind('.'));
}

/// Standard normal numbers from the stream, the same on every device.
at::Tensor drawNormal(at::IntArrayRef shape, Random random);

} // namespace statelens
