#pragma once

#include "support/error.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <string_view>

namespace statelens {

/// Keeps keys in the order written. Look-up is linear, so parse large objects, such as vocabularies, as nlohmann::json.
using Json = nlohmann::ordered_json;

inline constexpr int maxJsonDepth = 64;

/// `firstLine` is the line of `file` on which the text starts, for the FileError.
Json parseJson(std::string_view text, const std::filesystem::path& file, std::size_t firstLine = 1);
Json readJsonFile(const std::filesystem::path& file);
void writeJsonFile(const std::filesystem::path& file, const Json& value);
/// One line with its line feed. Bytes that are not UTF-8, which a model can write, become U+FFFD.
std::string toJsonLine(const Json& value);
/// The library's message without its error code.
std::string describe(const Json::exception& failure);

/// Calls `visit` for each line of a JSON Lines file. An Error or a JSON exception from it gains the file and line.
void forEachJsonLine(const std::filesystem::path& file, const std::function<void(const Json&)>& visit);

/// Reads an object with a "version", refuses one newer than `newestVersion`, and names the file if `read` finds a
/// field missing or mistyped.
void readVersionedFile(const std::filesystem::path& file, int newestVersion,
                       const std::function<void(const Json&)>& read);

} // namespace statelens
