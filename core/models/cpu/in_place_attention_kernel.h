#pragma once

#include "models/cpu/attention_kernels.h"
#include "models/cpu/row_kernels.h"

namespace statelens::cpu {
namespace {

/// Reads each row of the cache once for all heads. The weights have a row for each key, and a column for each query
/// and head.
class InPlaceHeads {
public:
    explicit InPlaceHeads(const ScatteredHeads& heads)
        : heads_(heads), width_(heads.headCount * heads.size), firstKeyHead_(heads.firstHead / heads.headsForEachKey),
          keyWidth_(((heads.firstHead + heads.headCount - 1) / heads.headsForEachKey + 1 - firstKeyHead_) * heads.size),
          columns_((heads.queryCount * heads.headCount + lanes - 1) / lanes * lanes), byQuery_(heads.scratch),
          row_(byQuery_ + heads.queryCount * width_), weights_(row_ + width_) {}

    void attend() const {
        const Rows byQuery{{byQuery_}, 0, width_};
        copy(fromFirstHead(heads_.queries), byQuery, heads_.queryCount, width_);
        for (Index key = 0; key < heads_.keyCount; ++key) {
            compare(key);
        }
        for (Index column = 0; column < columns_; column += lanes) {
            softmax(weights_ + column, heads_.keyCount * columns_, columns_, heads_.scale);
        }
        __builtin_memset(byQuery_, 0, heads_.queryCount * width_ * sizeof(float));
        for (Index key = 0; key < heads_.keyCount; ++key) {
            addValue(key);
        }
        copy(byQuery, fromFirstHead(heads_.output), heads_.queryCount, width_);
    }

private:
    Rows fromFirstHead(const Rows& rows) const {
        return {rows.values, rows.first + heads_.firstHead * heads_.size, rows.stride};
    }

    Index placeOf(const Rows& cache, Index key) const {
        return cache.first + heads_.keyRows[key] * cache.stride + firstKeyHead_ * heads_.size;
    }

    /// Puts a key or a value into `row_`. The processor cannot foresee which rows come next, so it is told.
    void fetch(const Rows& cache, Index key) const {
        constexpr Index rowsAhead = 3;
        constexpr Index bytesInLine = 64;
        const Index bytes = cache.values.bf16 ? 2 : 4;
        const char* later = static_cast<const char*>(cache.values.data) +
                            bytes * placeOf(cache, least(key + rowsAhead, heads_.keyCount - 1));
        for (Index at = 0; at < bytes * keyWidth_; at += bytesInLine) {
            __builtin_prefetch(later + at);
        }
        copy({cache.values, placeOf(cache, key), 0}, {{row_}, 0, 0}, 1, keyWidth_);
    }

    /// Calls `visit` for each head and each query that sees the key, with their weight, their part of `byQuery_`, and
    /// the head's part of `row_`.
    template <typename Visit>
    void forEachSeeing(Index key, const Visit& visit) const {
        const std::uint64_t hiddenFrom = heads_.hiddenFrom[key];
        const float* ofKey = row_;
        Index sharers = heads_.firstHead - firstKeyHead_ * heads_.headsForEachKey;
        for (Index head = 0; head < heads_.headCount; ++head) {
            for (Index query = 0; query < heads_.queryCount; ++query) {
                if ((hiddenFrom >> query & 1) == 0) {
                    const Index column = query * heads_.headCount + head;
                    visit(weights_[key * columns_ + column], byQuery_ + column * heads_.size, ofKey);
                }
            }
            if (++sharers == heads_.headsForEachKey) {
                sharers = 0;
                ofKey += heads_.size;
            }
        }
    }

    void compare(Index key) const {
        fetch(heads_.keys, key);
        // The spare columns get numbers, so that their softmax stays finite.
        for (Index column = 0; column < columns_; column += lanes) {
            const auto used = static_cast<std::int32_t>(heads_.queryCount * heads_.headCount - column);
            store(weights_ + key * columns_ + column, laneNumbers() < used ? splat(minusInfinity) : Floats{});
        }
        forEachSeeing(key, [size = heads_.size](float& weight, const float* query, const float* ofKey) {
            Floats sum{};
            for (Index at = 0; at < size; at += lanes) {
                sum += load(query + at) * load(ofKey + at);
            }
            weight = sumOfLanes(sum);
        });
    }

    void addValue(Index key) const {
        fetch(heads_.values, key);
        forEachSeeing(key, [size = heads_.size](float weight, float* sum, const float* value) {
            for (Index at = 0; at < size; at += lanes) {
                store(sum + at, load(sum + at) + weight * load(value + at));
            }
        });
    }

    const ScatteredHeads heads_;
    const Index width_;
    const Index firstKeyHead_;
    const Index keyWidth_;
    const Index columns_;
    float* const byQuery_; ///< first the queries, and then their results
    float* const row_;
    float* const weights_;
};

inline void attendInPlace(const ScatteredHeads& heads) {
    InPlaceHeads(heads).attend();
}

} // namespace
} // namespace statelens::cpu
