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
    bool isUnclosed = false;        ///< a quote is opened and not closed
};

enum class Quoting {
    Checked,   ///< A cell goes on in the next line only if its row is quoted by the rules of CSV.
    Unchecked, ///< A cell that starts with a quote goes on until a quote ends some cell, as the earlier editions had
               ///< it.
    None       ///< Quotes are part of the text.
};

/// Most programs write tab-separated files without quoting, which shows in quotes that break the rules of CSV.
Quoting quotingOf(std::string_view text, char delimiter);

/// Visits the rows that hold anything, until `visit` returns false.
void forEachRow(std::string_view text, char delimiter, const std::function<bool(Row&)>& visit,
                Quoting quoting = Quoting::Checked);

} // namespace statelens
