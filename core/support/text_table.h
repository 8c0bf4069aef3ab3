#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace statelens {

/// Plain text in rows. Each writer below escapes it, so that a user's text stays text.
struct TextTable {
    std::string caption;
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;
};

/// A cell that a spreadsheet would run as a formula gets an apostrophe. These two leave the caption out.
std::string toCsv(const TextTable& table);
std::string toTsv(const TextTable& table);
std::string toMarkdown(const TextTable& table);
/// It needs the package booktabs.
std::string toLatex(const TextTable& table);
std::string toHtml(const TextTable& table);

std::string escapedHtml(std::string_view text);

} // namespace statelens
