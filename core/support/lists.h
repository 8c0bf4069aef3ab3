#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

namespace statelens {

/// Adds the item at the end, unless the list has it already.
template <typename Item>
void appendOnce(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
    if (std::ranges::find(list, item) == list.end()) {
        list.push_back(item);
    }
}

} // namespace statelens
