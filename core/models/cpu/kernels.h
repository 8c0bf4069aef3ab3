#pragma once

#include <cstdint>

/// Single-threaded loops for what LibTorch's CPU operators do slowly: small products, attention over sequences of
/// unequal length, and dropout. They are compiled once for each instruction set.
namespace statelens::cpu {

using Index = std::int64_t;

/// Widths that a kernel wants in whole vectors are multiples of this.
inline constexpr Index widestVector = 16;
/// Attention takes this many queries at a time.
inline constexpr Index queryBlock = 64;

/// fp32 or bf16 numbers.
struct Values {
    void* data = nullptr;
    bool bf16 = false;
};

/// Rows that lie `stride` numbers apart, from the number at `first` on.
struct Rows {
    Values values;
    Index first, stride;
};

/// Whether an element is dropped is a hash of the key and its index, so the backward pass needs no stored mask.
struct Mask {
    float rate = 0;
    std::uint64_t key = 0;
};

/// C = A B, added to `bias` (a row) or to C itself. A has any strides; B and C have contiguous rows.
struct Product {
    Index rows, columns, depth;
    const float* a;
    Index aRowStride, aColumnStride;
    const float* b;
    Index bStride;
    float* c;
    Index cStride;
    bool accumulate = false;
    const float* bias = nullptr;
};

/// One head of one sequence. Values have the stride of the keys. The output and the gradients have none between rows.
struct Head {
    Index queryCount, keyCount, size;
    Index queryStride, keyStride;
    const float* queries;
    const float* keys;
    const float* values;
    float scale;
    bool causal;
    /// Indexed by key position minus query position, the last query being level with the last key; or null.
    const float* bias;
    Mask mask;
    float* scratch; ///< queryBlock * (2 * keyCount + size) numbers
    /// For each key, a bit for each query that does not see it; or null. There is then at most one block of queries.
    const std::uint64_t* hiddenFrom;
};

/// All but `queries` are added to.
struct HeadGradients {
    const float* output;
    float* queries;
    float* keys;
    float* values;
    float* bias;
};

/// Neighbouring heads of a few queries, whose keys are scattered over the rows of a decoder's cache.
struct ScatteredHeads {
    Index queryCount, keyCount;
    Index size; ///< a multiple of `widestVector`
    Index firstHead, headCount;
    Index headsForEachKey; ///< so many neighbours share a head of the keys and values
    /// These begin at head 0: of the first query, and of the cache's first row.
    Rows queries, keys, values, output;
    const Index* keyRows;
    const std::uint64_t* hiddenFrom; ///< as for a `Head`
    float scale;
    /// keyCount * (queryCount * headCount + widestVector) + (queryCount + 1) * headCount * size numbers
    float* scratch;
};

/// LayerNorm(residual + dropout(branch)) over the rows from `begin` to `end`.
struct ResidualNorm {
    Index begin, end, width;
    const float* gain;
    float* normalised;       ///< written forward, read backward
    float* inverseDeviation; ///< likewise, one a row
    Mask mask;
};

struct Kernels {
    void (*multiply)(const Product&);
    void (*transpose)(const float* from, Index rows, Index columns, Index fromStride, float* to, Index toStride);
    void (*attend)(const Head&, float* output);
    void (*attendBackward)(const Head&, const HeadGradients&);
    void (*attendInPlace)(const ScatteredHeads&);
    void (*copy)(const Rows& from, const Rows& to, Index rows, Index columns);
    void (*add)(Values from, float* to, Index begin, Index end);
    void (*dropout)(Values from, Values to, Index begin, Index end, Mask);
    /// dropout(gelu(input)), or with `outputGradient` the input's gradient.
    void (*gelu)(Values input, Values outputGradient, Values to, Index begin, Index end, Mask);
    void (*normalise)(const ResidualNorm&, const float* residual, Values branch, const float* shift, float epsilon,
                      float* output);
    /// `gainAndShift` is two rows, which are added to.
    void (*normaliseBackward)(const ResidualNorm&, const float* outputGradient, float* residual, Values branch,
                              float* gainAndShift);
    float (*logSumExp)(Values, Index begin, Index end);
    /// Replaces x by scale * exp(x - shift).
    void (*scaledExp)(Values, Index begin, Index end, float shift, float scale);
};

extern const Kernels avx512Kernels;
extern const Kernels avx2Kernels;
extern const Kernels baselineKernels;

} // namespace statelens::cpu
