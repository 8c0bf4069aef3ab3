#pragma once

#include "models/cpu/simd.h"

namespace statelens::cpu {
namespace {

/// A tile's sums stay in registers, of which AVX-512 has 32 and the others 16.
constexpr int widestTile = lanes == 16 ? 4 : 2;
/// A panel of B this deep stays in the first-level cache.
constexpr Index depthBlock = 128;

/// `lastCount` lanes of the last vector are real; B must be readable beyond them.
template <int Rows, int Vectors>
inline void multiplyTile(const Product& p, Index row, Index lastCount) {
    Floats sums[Rows][Vectors];
    float* c = p.c + row * p.cStride;
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) {
        const float* start = p.accumulate ? c + r * p.cStride : p.bias;
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) {
            sums[r][v] = start ? load(start + v * lanes, Vectors == 1 ? lastCount : lanes) : Floats{};
        }
    }
    const Index rowStride = p.aRowStride;
    const Index columnStride = p.aColumnStride;
    const Index bStride = p.bStride;
    const float* a = p.a + row * rowStride;
    const float* b = p.b;
    for (Index k = p.depth; k > 0; --k, a += columnStride, b += bStride) {
        Floats across[Vectors];
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) {
            across[v] = load(b + v * lanes);
        }
#pragma GCC unroll 8
        for (int r = 0; r < Rows; ++r) {
            const Floats factor = splat(a[r * rowStride]);
#pragma GCC unroll 4
            for (int v = 0; v < Vectors; ++v) {
                sums[r][v] += factor * across[v];
            }
        }
    }
    const Index cStride = p.cStride;
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) {
            store(c + r * cStride + v * lanes, sums[r][v], Vectors == 1 ? lastCount : lanes);
        }
    }
}

template <int Vectors>
inline void multiplyPanel(const Product& panel, Index lastCount = lanes) {
    constexpr int tallest = Vectors == 1 ? 8 : 6;
    Index row = 0;
    for (; row + tallest <= panel.rows; row += tallest) {
        multiplyTile<tallest, Vectors>(panel, row, lastCount);
    }
    if (row + 4 <= panel.rows) {
        multiplyTile<4, Vectors>(panel, row, lastCount);
        row += 4;
    }
    if (row + 2 <= panel.rows) {
        multiplyTile<2, Vectors>(panel, row, lastCount);
        row += 2;
    }
    if (row < panel.rows) {
        multiplyTile<1, Vectors>(panel, row, lastCount);
    }
}

/// Each element is summed in the order of depth, so a row's result does not depend on the other rows.
inline void multiply(const Product& whole) {
    alignas(64) float packed[depthBlock * widestTile * lanes];
    for (Index k = 0; k < whole.depth; k += depthBlock) {
        for (Index column = 0; column < whole.columns;) {
            const Index left = whole.columns - column;
            const Index vectors = left >= widestTile * lanes ? widestTile : left >= 2 * lanes ? 2 : 1;
            Product panel = whole;
            panel.depth = least(depthBlock, whole.depth - k);
            panel.a += k * whole.aColumnStride;
            panel.b += k * whole.bStride + column;
            panel.c += column;
            panel.bias = whole.bias ? whole.bias + column : nullptr;
            panel.accumulate = whole.accumulate || k > 0;
            // Rows far apart fall into few cache sets, and a ragged edge needs padding.
            if (left < lanes || (whole.bStride > 64 && whole.rows > 16)) {
                for (Index i = 0; i < panel.depth; ++i) {
                    for (Index v = 0; v < vectors; ++v) {
                        store(packed + (i * vectors + v) * lanes, load(panel.b + i * whole.bStride + v * lanes, left));
                    }
                }
                panel.b = packed;
                panel.bStride = vectors * lanes;
            }
            if (vectors == widestTile) {
                multiplyPanel<widestTile>(panel);
            } else if (vectors == 2) {
                multiplyPanel<2>(panel);
            } else {
                multiplyPanel<1>(panel, left);
            }
            column += vectors * lanes;
        }
    }
}

inline void transpose(const float* from, Index rows, Index columns, Index fromStride, float* to, Index toStride) {
    constexpr Index block = 16;
    for (Index top = 0; top < rows; top += block) {
        const Index height = least(block, rows - top);
        for (Index column = 0; column < columns; ++column) {
            const float* source = from + top * fromStride + column;
            float* target = to + column * toStride + top;
#pragma GCC unroll 4
            for (Index row = 0; row < height; ++row) {
                target[row] = source[row * fromStride];
            }
        }
    }
}

} // namespace
} // namespace statelens::cpu
