#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

struct Row {
    std::size_t line = 0;           ///< on which it starts
    std::vector<std::string> cells; ///< trimmed, and without the empty ones at the end
    std::size_t width = 0;          ///< with those
    bool isUnclosed = false;        ///< a quote is still open at the end of the text
};

/// Visits the rows that hold anything, until `visit` returns false.
void forEachRow(std::string_view text, char delimiter, const std::function<bool(Row&)>& visit);

} // namespace statelens
