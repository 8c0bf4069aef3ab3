#pragma once

#include "models/cpu/simd.h"

namespace statelens::cpu {
namespace {

inline void copy(const Rows& from, const Rows& to, Index rows, Index columns) {
    const Rows source = from;
    const Rows target = to;
    for (Index row = 0; row < rows; ++row) {
        for (Index column = 0; column < columns; column += lanes) {
            const Floats numbers = load(source.values, source.first + row * source.stride + column, columns - column);
            store(target.values, target.first + row * target.stride + column, numbers, columns - column);
        }
    }
}

inline void add(Values from, float* to, Index begin, Index end) {
    for (Index at = begin; at < end; at += lanes) {
        store(to + at, load(to + at, end - at) + load(from, at, end - at), end - at);
    }
}

inline void dropout(Values from, Values to, Index begin, Index end, Mask mask) {
    const Dropper drop(mask);
    for (Index at = begin; at < end; at += lanes) {
        store(to, at, drop(load(from, at, end - at), at), end - at);
    }
}

inline void gelu(Values input, Values outputGradient, Values to, Index begin, Index end, Mask mask) {
    const Dropper drop(mask);
    for (Index at = begin; at < end; at += lanes) {
        const Floats x = load(input, at, end - at);
        // The normal distribution's tail by Abramowitz and Stegun's formula 26.2.17, within 7.5e-8.
        const Floats density = exponential(x * x * -0.5F) * 0.3989422804F;
        const Floats t = 1.0F / (larger(x, -x) * 0.2316419F + 1.0F);
        const Floats series =
            ((((t * 1.330274429F - 1.821255978F) * t + 1.781477937F) * t - 0.356563782F) * t + 0.319381530F) * t;
        const Floats tail = density * series;
        const Floats below = x < 0.0F ? tail : 1.0F - tail;
        const Floats result =
            outputGradient.data ? load(outputGradient, at, end - at) * (below + x * density) : x * below;
        store(to, at, drop(result, at), end - at);
    }
}

inline void normalise(const ResidualNorm& norm, const float* residual, Values branch, const float* shift, float epsilon,
                      float* output) {
    const Dropper drop(norm.mask);
    const Index width = norm.width;
    const float perElement = 1 / static_cast<float>(width);
    for (Index row = norm.begin; row < norm.end; ++row) {
        const Index start = row * width;
        float* sums = norm.normalised + start;
        Floats total{};
        for (Index i = 0; i < width; i += lanes) {
            const Floats sum = load(residual + start + i) + drop(load(branch, start + i), start + i);
            store(sums + i, sum);
            total += sum;
        }
        const float mean = sumOfLanes(total) * perElement;
        Floats squares{};
        for (Index i = 0; i < width; i += lanes) {
            const Floats centred = load(sums + i) - mean;
            squares += centred * centred;
        }
        const float inverse = 1 / __builtin_sqrtf(sumOfLanes(squares) * perElement + epsilon);
        norm.inverseDeviation[row] = inverse;
        for (Index i = 0; i < width; i += lanes) {
            const Floats normalised = (load(sums + i) - mean) * inverse;
            store(sums + i, normalised);
            store(output + start + i, normalised * load(norm.gain + i) + load(shift + i));
        }
    }
}

inline void normaliseBackward(const ResidualNorm& norm, const float* outputGradient, float* residual, Values branch,
                              float* gainAndShift) {
    const Dropper drop(norm.mask);
    const Index width = norm.width;
    const float perElement = 1 / static_cast<float>(width);
    for (Index row = norm.begin; row < norm.end; ++row) {
        const Index start = row * width;
        Floats total{};
        Floats aligned{};
        for (Index i = 0; i < width; i += lanes) {
            const Floats gradient = load(outputGradient + start + i);
            const Floats normalised = load(norm.normalised + start + i);
            const Floats scaled = gradient * load(norm.gain + i);
            total += scaled;
            aligned += scaled * normalised;
            store(gainAndShift + i, load(gainAndShift + i) + gradient * normalised);
            store(gainAndShift + width + i, load(gainAndShift + width + i) + gradient);
        }
        const float mean = sumOfLanes(total) * perElement;
        const float slope = sumOfLanes(aligned) * perElement;
        const float inverse = norm.inverseDeviation[row];
        for (Index i = 0; i < width; i += lanes) {
            const Floats scaled = load(outputGradient + start + i) * load(norm.gain + i);
            const Floats gradient = (scaled - mean - load(norm.normalised + start + i) * slope) * inverse;
            store(residual + start + i, gradient);
            store(branch, start + i, drop(gradient, start + i));
        }
    }
}

inline float logSumExp(Values row, Index begin, Index end) {
    const Index whole = end - (end - begin) % lanes;
    const auto ragged = static_cast<std::int32_t>(end - whole);
    const Floats last = laneNumbers() < ragged ? load(row, whole, ragged) : splat(minusInfinity);
    Floats highestByLane = last;
    for (Index at = begin; at < whole; at += lanes) {
        highestByLane = larger(highestByLane, load(row, at));
    }
    float highest = minusInfinity;
    for (int lane = 0; lane < lanes; ++lane) {
        highest = highestByLane[lane] > highest ? highestByLane[lane] : highest;
    }
    // Partial sums keep a large vocabulary's many small terms from vanishing beside its largest.
    constexpr Index stretch = 64 * lanes;
    double total = sumOfLanes(exponential(last - highest));
    for (Index from = begin; from < whole; from += stretch) {
        Floats part{};
        for (Index at = from; at < least(whole, from + stretch); at += lanes) {
            part += exponential(load(row, at) - highest);
        }
        total += sumOfLanes(part);
    }
    return highest + __builtin_logf(static_cast<float>(total));
}

inline void scaledExp(Values row, Index begin, Index end, float shift, float scale) {
    for (Index at = begin; at < end; at += lanes) {
        store(row, at, exponential(load(row, at, end - at) - shift) * scale, end - at);
    }
}

} // namespace
} // namespace statelens::cpu
