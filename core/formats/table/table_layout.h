#pragma once

#include "formats/reading.h"
#include "formats/table/csv.h"

namespace statelens {

/// Where a table's header is, and what its columns mean.
struct TableLayout {
    char delimiter = ',';
    Row header;
    std::map<std::string, std::size_t> columns; ///< by role
};

/// Nothing if the file does not look like a table.
std::optional<TableLayout> findTableLayout(const SourceFile& file, const std::map<std::string, std::string>& mapping);

} // namespace statelens
