#pragma once

#include "formats/formats.h"

namespace statelens {

/// The parts that a table's columns can play. Only "text" is required.
const std::vector<std::string>& columnRoles();

struct TablePreview {
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows; ///< the first few
    std::map<std::string, std::string> columns; ///< as in ReadOptions, for the roles that the names tell
};

/// Nothing if the file is not a table.
std::optional<TablePreview> previewTable(const std::filesystem::path& file);

} // namespace statelens
