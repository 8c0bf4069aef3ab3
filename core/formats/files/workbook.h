#pragma once

#include "formats/files/archive.h"

namespace statelens {

struct Sheet {
    std::string name;
    std::string text; ///< tab-separated, with a line for each row, and quoted as a spreadsheet does
    bool isHidden = false;
    /// Such as "C7". They hold an error, or a formula whose result the file does not store, and are left blank.
    std::vector<std::string> cellsWithoutValue;
};

/// Whether the archive is an .xlsx file.
bool isWorkbook(const Archive& archive);
/// The sheets in their order, without those that hold nothing. Throws a FileError if the workbook is damaged.
std::vector<Sheet> sheetsOf(const std::filesystem::path& file, const Archive& archive, UnpackingBudget& budget);

} // namespace statelens
