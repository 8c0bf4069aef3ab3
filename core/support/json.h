#pragma once

#include "support/error.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <string_view>

namespace statelens {

/// Keeps keys in the order written, at the price of linear look-up.
using Json = nlohmann::ordered_json;
/// For input whose objects can have many keys.
using Document = nlohmann::json;

inline constexpr int maxJsonDepth = 64;

/// `firstLine` is the line of `file` on which the text starts, for the FileError.
Json parseJson(std::string_view text, const std::filesystem::path& file, std::size_t firstLine = 1);
Document parseDocument(std::string_view text, const std::filesystem::path& file, std::size_t firstLine = 1);
Json readJsonFile(const std::filesystem::path& file);
void writeJsonFile(const std::filesystem::path& file, const Json& value);
/// One line with its line feed. Bytes that are not UTF-8, which a model can write, become U+FFFD.
std::string toJsonLine(const Json& value);
/// A value as a person would type it: a string without its quotes, and nothing for null.
std::string plainText(const Json& value);
/// Where the JSON string that opens at `opening` ends; at or past the text's end if it never does.
inline std::size_t closingQuote(std::string_view text, std::size_t opening) {
    std::size_t index = opening + 1;
    while (index < text.size() && text[index] != '"') {
        index += text[index] == '\\' ? 2 : 1;
    }
    return index;
}

/// The library's message without its error code.
std::string describe(const Json::exception& failure);

/// Calls `visit` for each line of a JSON Lines file. An Error or a JSON exception from it gains the file and line.
void forEachJsonLine(const std::filesystem::path& file, const std::function<void(const Json&)>& visit);

/// Throws a NewerFormat.
void requireKnownVersion(const std::filesystem::path& file, int version, int newestVersion);
/// Throws a NewerFormat if the file is there in a newer version. A missing or damaged one may be replaced.
void requireReplaceable(const std::filesystem::path& file, int version);
/// Writes the fields after a "version", unless the file is there in a newer one. Long lists go on one line.
void writeVersionedFile(const std::filesystem::path& file, int version, const Json& fields, bool onOneLine = false);
/// Reads an object with a "version", refuses one newer than `newestVersion`, and names the file if `read` finds a
/// field missing or mistyped.
void readVersionedFile(const std::filesystem::path& file, int newestVersion,
                       const std::function<void(const Json&)>& read);

} // namespace statelens
