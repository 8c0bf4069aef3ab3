#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace statelens {

/// Vectors of one width in the host's memory, end to end.
struct Vectors {
    std::size_t width = 0;
    std::vector<float> numbers;

    std::size_t size() const { return width == 0 ? 0 : numbers.size() / width; }
    std::span<const float> at(std::size_t index) const { return std::span(numbers).subspan(index * width, width); }
    void add(std::span<const float> vector) { numbers.insert(numbers.end(), vector.begin(), vector.end()); }

    Vectors select(std::span<const std::size_t> indices) const {
        Vectors chosen{width};
        chosen.numbers.reserve(indices.size() * width);
        for (const std::size_t index : indices) {
            chosen.add(at(index));
        }
        return chosen;
    }
};

} // namespace statelens
