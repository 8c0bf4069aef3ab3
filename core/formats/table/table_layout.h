#pragma once

#include "formats/reading.h"
#include "formats/table.h"
#include "formats/table/csv.h"

namespace statelens {

/// Where a table's header is, and what its columns mean.
struct TableLayout {
    char delimiter = ',';
    Row header;
    std::map<std::string, std::size_t> columns; ///< by role
};

/// Nothing if the file does not look like a table.
std::optional<TableLayout> findTableLayout(const SourceFile& file, const std::map<std::string, std::string>& mapping,
                                           const std::vector<std::string>& roles = columnRoles());

/// Throws an Error for a row with an open quote or with too many cells.
void requireWholeRow(const Row& row, const TableLayout& layout);
/// Blank if no column plays the role, or the row ends before it.
const std::string& cellOf(const Row& row, const TableLayout& layout, const std::string& role);
/// Throws an Error unless the cell holds a whole number.
std::int64_t stepNumber(const std::string& cell);

} // namespace statelens
