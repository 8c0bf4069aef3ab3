#pragma once

#include "models/cpu/kernels.h"

// Everything in the kernel headers has internal linkage and avoids the standard library's templates. Otherwise the
// linker could pick a copy compiled for AVX-512 and hand it to a processor without.
namespace statelens::cpu {
namespace {

#if defined(__AVX512F__)
constexpr int lanes = 16;
#elif defined(__AVX2__)
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif

using Floats = float __attribute__((vector_size(4 * lanes)));
using Integers = std::int32_t __attribute__((vector_size(4 * lanes)));
using Bits = std::uint32_t __attribute__((vector_size(4 * lanes)));
using HalfBits = std::uint16_t __attribute__((vector_size(2 * lanes)));

constexpr float minusInfinity = -__builtin_huge_valf();

inline Index least(Index a, Index b) {
    return a < b ? a : b;
}

inline Floats splat(float value) {
    return value - Floats{};
}

inline Floats larger(Floats a, Floats b) {
    return a > b ? a : b;
}

inline Integers laneNumbers() {
    Integers numbers{};
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; ++lane) {
        numbers[lane] = lane;
    }
    return numbers;
}

template <typename Vector, typename Element>
inline Vector loadAs(const Element* from, Index count) {
    Vector vector;
    if (count >= lanes) {
        __builtin_memcpy(&vector, from, sizeof vector);
        return vector;
    }
    Element padded[lanes] = {};
    __builtin_memcpy(padded, from, count * sizeof(Element));
    __builtin_memcpy(&vector, padded, sizeof vector);
    return vector;
}

template <typename Vector, typename Element>
inline void storeAs(Element* to, Vector vector, Index count) {
    if (count >= lanes) {
        __builtin_memcpy(to, &vector, sizeof vector);
        return;
    }
    Element padded[lanes];
    __builtin_memcpy(padded, &vector, sizeof vector);
    __builtin_memcpy(to, padded, count * sizeof(Element));
}

/// Lanes from `count` on read as zero, and are not written.
inline Floats load(const float* from, Index count = lanes) {
    return loadAs<Floats>(from, count);
}

inline void store(float* to, Floats vector, Index count = lanes) {
    storeAs(to, vector, count);
}

[[gnu::always_inline]] inline Floats load(Values from, Index at, Index count = lanes) {
    if (!from.bf16) {
        return load(static_cast<const float*>(from.data) + at, count);
    }
    const auto halves = loadAs<HalfBits>(static_cast<const std::uint16_t*>(from.data) + at, count);
    return Floats(__builtin_convertvector(halves, Bits) << 16);
}

[[gnu::always_inline]] inline void store(Values to, Index at, Floats vector, Index count = lanes) {
    if (!to.bf16) {
        store(static_cast<float*>(to.data) + at, vector, count);
        return;
    }
    const auto bits = Bits(vector);
    const Bits roundedToEven = (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
    storeAs(static_cast<std::uint16_t*>(to.data) + at, __builtin_convertvector(roundedToEven, HalfBits), count);
}

inline float sumOfLanes(Floats vector) {
    using Four = float __attribute__((vector_size(16)));
    Four parts[lanes / 4];
    __builtin_memcpy(parts, &vector, sizeof vector);
    Four sum = parts[0];
#pragma GCC unroll 4
    for (int part = 1; part < lanes / 4; ++part) {
        sum += parts[part];
    }
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/// For x <= 0, to about one unit in the last place. Below -60 it gives zero, which keeps slow denormals out of
/// products.
[[gnu::always_inline]] inline Floats exponential(Floats x) {
    constexpr float roundingShift = 12582912.0F; // 1.5 * 2^23 leaves the nearest integer in the low bits
    const Floats shifted = x * 1.44269504F + roundingShift;
    const Floats twos = shifted - roundingShift;
    const Floats rest = x - twos * 0.693359375F + twos * 2.12194440e-4F;
    Floats series = rest * (1.0F / 720) + 1.0F / 120;
    series = series * rest + 1.0F / 24;
    series = series * rest + 1.0F / 6;
    series = series * rest + 0.5F;
    series = series * rest + 1.0F;
    series = series * rest + 1.0F;
    return x < -60.0F ? Floats{} : series * Floats((Bits(shifted) + 127) << 23);
}

/// Multiplies by zero or by 1 / (1 - rate).
class Dropper {
public:
    explicit Dropper(Mask mask)
        : active_(mask.rate > 0), kept_(1 / (1 - mask.rate)),
          threshold_(static_cast<std::uint32_t>(double(mask.rate) * 4294967296.0)),
          offset_(static_cast<std::uint32_t>(mask.key)), salt_(static_cast<std::uint32_t>(mask.key >> 32)) {}

    [[gnu::always_inline]] Floats operator()(Floats vector, Index at) const {
        if (!active_) {
            return vector;
        }
        Bits hash = (Bits(laneNumbers()) + (static_cast<std::uint32_t>(at) + offset_)) * 0x9e3779b1U;
        hash = (hash ^ (hash >> 16) ^ salt_) * 0x85ebca6bU;
        hash = (hash ^ (hash >> 13)) * 0xc2b2ae35U;
        return hash >= threshold_ ? vector * kept_ : Floats{};
    }

private:
    bool active_;
    float kept_;
    std::uint32_t threshold_;
    std::uint32_t offset_;
    std::uint32_t salt_;
};

} // namespace
} // namespace statelens::cpu
