#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

namespace statelens {

/// A SplitMix64 stream. The standard distributions differ between libraries, and a seed has to mean the same
/// everywhere.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    /// An independent stream that depends on this one's state and the key, and leaves this one as it is.
    Random fork(std::uint64_t key) const { return Random(mix(mix(state_ + increment) ^ key)); }
    Random fork(std::string_view key) const {
        Random stream = *this;
        for (const char byte : key) {
            stream = stream.fork(static_cast<unsigned char>(byte));
        }
        return stream;
    }

    std::uint64_t next() { return mix(state_ += increment); }
    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
    /// From the standard normal distribution, by Box and Muller's method.
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }
    bool chance(double probability) { return uniform() < probability; }
    /// In [0, bound).
    std::size_t below(std::size_t bound) { return static_cast<std::size_t>(uniform() * static_cast<double>(bound)); }

    template <typename Items>
    const auto& pick(const Items& items) {
        return items[below(std::size(items))];
    }

    template <typename Items>
    void shuffle(Items& items) {
        for (std::size_t i = std::size(items); i > 1; --i) {
            std::swap(items[i - 1], items[below(i)]);
        }
    }

    std::vector<std::size_t> permutation(std::size_t count) {
        std::vector<std::size_t> order(count);
        std::iota(order.begin(), order.end(), 0);
        shuffle(order);
        return order;
    }

private:
    static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

    static std::uint64_t mix(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    std::uint64_t state_;
};

} // namespace statelens
