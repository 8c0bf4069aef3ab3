#pragma once

#include "models/cpu/product_kernels.h"

namespace statelens::cpu {
namespace {

/// Down a column that is one vector wide, so for a query in each lane.
inline void softmax(float* column, Index end, Index stride, float scale) {
    Floats highest = splat(minusInfinity);
    for (Index at = 0; at < end; at += stride) {
        highest = larger(highest, load(column + at));
    }
    Floats total{};
    for (Index at = 0; at < end; at += stride) {
        const Floats weight = exponential((load(column + at) - highest) * scale);
        store(column + at, weight);
        total += weight;
    }
    const Floats share = 1.0F / total;
    for (Index at = 0; at < end; at += stride) {
        store(column + at, load(column + at) * share);
    }
}

/// A block of queries against the keys that it may see. Matrices have a row for each key and a lane for each query, so
/// that the softmax runs down columns and never across a vector.
class QueryBlock {
public:
    QueryBlock(const Head& head, Index first)
        : head_(head), first_(first), count_(least(queryBlock, head.queryCount - first)),
          width_((count_ + lanes - 1) / lanes * lanes), firstPosition_(first + head.keyCount - head.queryCount),
          keyCount_(head.causal ? firstPosition_ + count_ : head.keyCount), weights_(head.scratch),
          gradients_(weights_ + queryBlock * head.keyCount), transposed_(gradients_ + queryBlock * head.keyCount) {}

    void forward(float* output) const {
        computeWeights();
        dropWeights();
        sumOverKeys(weights_, head_.values, output);
    }

    void backward(const HeadGradients& gradients) const {
        computeWeights();
        compare(head_.values, gradients.output, head_.size, gradients_);
        const Dropper drop(head_.mask);
        for (Index query = 0; query < width_; query += lanes) {
            Floats expected{};
            for (Index key = 0, at = query; key < keyCount_; ++key, at += width_) {
                const Floats gradient = drop(load(gradients_ + at), maskIndex(at));
                store(gradients_ + at, gradient);
                expected += gradient * load(weights_ + at);
            }
            for (Index key = 0, at = query; key < keyCount_; ++key, at += width_) {
                store(gradients_ + at, load(weights_ + at) * (load(gradients_ + at) - expected) * head_.scale);
            }
        }
        for (Index key = 0; gradients.bias && key < keyCount_; ++key) {
            for (Index query = 0; query < count_; ++query) {
                gradients.bias[key - firstPosition_ - query] += gradients_[key * width_ + query] / head_.scale;
            }
        }
        dropWeights();
        sumOverQueries(weights_, gradients.output, head_.size, gradients.values);
        sumOverQueries(gradients_, head_.queries, head_.queryStride, gradients.keys);
        sumOverKeys(gradients_, head_.keys, gradients.queries);
    }

private:
    Index maskIndex(Index at) const { return first_ * head_.keyCount + at; }

    /// to[key][query] = byKey[key] . byQuery[query]
    void compare(const float* byKey, const float* byQuery, Index stride, float* to) const {
        for (Index i = 0; i < head_.size; ++i) {
            store(transposed_ + (i + 1) * width_ - lanes, Floats{});
        }
        transpose(byQuery + first_ * stride, count_, head_.size, stride, transposed_, width_);
        multiply({keyCount_, width_, head_.size, byKey, head_.keyStride, 1, transposed_, width_, to, width_});
    }

    void sumOverKeys(const float* matrix, const float* byKey, float* byQuery) const {
        multiply({count_, head_.size, keyCount_, matrix, 1, width_, byKey, head_.keyStride,
                  byQuery + first_ * head_.size, head_.size});
    }

    void sumOverQueries(const float* matrix, const float* byQuery, Index stride, float* byKey) const {
        multiply({keyCount_, head_.size, count_, matrix, width_, 1, byQuery + first_ * stride, stride, byKey,
                  head_.size, true});
    }

    void computeWeights() const {
        compare(head_.keys, head_.queries, head_.queryStride, weights_);
        for (Index key = 0; head_.bias && key < keyCount_; ++key) {
            for (Index query = 0; query < count_; ++query) {
                weights_[key * width_ + query] += head_.bias[key - firstPosition_ - query] / head_.scale;
            }
        }
        for (Index key = firstPosition_ + 1; head_.causal && key < keyCount_; ++key) {
            const auto firstSeeing = static_cast<std::int32_t>(key - firstPosition_);
            for (std::int32_t query = 0; query < firstSeeing; query += lanes) {
                float* at = weights_ + key * width_ + query;
                store(at, laneNumbers() + query < firstSeeing ? splat(minusInfinity) : load(at));
            }
        }
        for (Index key = 0; head_.hiddenFrom && key < keyCount_; ++key) {
            float* at = weights_ + key * width_;
            for (std::uint64_t bits = head_.hiddenFrom[key]; bits != 0; bits >>= lanes, at += lanes) {
                const Integers isHidden = ((Integers{} + static_cast<std::int32_t>(bits)) >> laneNumbers()) & 1;
                store(at, isHidden != 0 ? splat(minusInfinity) : load(at));
            }
        }
        for (Index query = 0; query < width_; query += lanes) {
            softmax(weights_ + query, keyCount_ * width_, width_, head_.scale);
        }
    }

    void dropWeights() const {
        const Dropper drop(head_.mask);
        for (Index at = 0; head_.mask.rate > 0 && at < keyCount_ * width_; at += lanes) {
            store(weights_ + at, drop(load(weights_ + at), maskIndex(at)));
        }
    }

    const Head head_;
    const Index first_;
    const Index count_;
    const Index width_;
    const Index firstPosition_;
    const Index keyCount_;
    float* const weights_;
    float* const gradients_;
    float* const transposed_;
};

inline void attend(const Head& head, float* output) {
    for (Index first = 0; first < head.queryCount; first += queryBlock) {
        QueryBlock(head, first).forward(output);
    }
}

/// Computes the weights again, which is quicker than fetching stored ones from memory.
inline void attendBackward(const Head& head, const HeadGradients& gradients) {
    for (Index first = 0; first < head.queryCount; first += queryBlock) {
        QueryBlock(head, first).backward(gradients);
    }
}

} // namespace
} // namespace statelens::cpu
