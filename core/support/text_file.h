#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

struct Line {
    std::size_t number; ///< from 1
    std::string_view text;
};

/// A UTF-8 file without its byte-order mark. Any other encoding is a FileError that names the first bad line.
std::string readTextFile(const std::filesystem::path& file);

/// The same for bytes in an encoding that iconv knows, where an empty one is UTF-8. Any other is a UsageError.
std::string decodeText(std::string bytes, const std::filesystem::path& file, const std::string& encoding,
                       std::string_view remedy = "save the file as UTF-8");

/// The lines that hold more than blanks, without their ends (LF, CRLF or CR). They point into the text.
std::vector<Line> nonBlankLines(std::string_view text);

} // namespace statelens
