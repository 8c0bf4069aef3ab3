#pragma once

#include "formats/formats.h"

namespace statelens {

/// The parts that a table's columns, or the keys of JSON records, can play. Only "text" is required.
const std::vector<std::string>& columnRoles();

/// One more role, which several columns can play, as in "lamp+cup": those of a wide table that hold the states. Of
/// JSON records it is the key that holds them.
inline const std::string statesRole = "states";

struct TablePreview {
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows; ///< the first few
    std::map<std::string, std::string> columns; ///< as in ReadOptions, for the roles that the names tell
    /// For further roles, columns with a usual name such as "story_id". They are offered, and never taken unasked.
    std::map<std::string, std::string> guesses;
};

/// Of the first table, or file of JSON records, at the path. Nothing if there is none that can be opened.
std::optional<TablePreview> previewTable(const std::filesystem::path& path, const ReadOptions& options = {});

} // namespace statelens
