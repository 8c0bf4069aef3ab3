#include "support/text_table.h"

#include "support/strings.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace statelens {
namespace {

using Cells = std::vector<std::string>;

template <typename Escape>
std::string lineOf(Cells row, std::string_view separator, const Escape& escape) {
    std::ranges::transform(row, row.begin(), escape);
    return join(row, separator);
}

std::string substituted(std::string_view text, const std::map<char, std::string_view>& replacements) {
    std::string result;
    for (const char& letter : text) {
        const auto found = replacements.find(letter);
        result += found == replacements.end() ? std::string_view(&letter, 1) : found->second;
    }
    return result;
}

bool isNumber(std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    text.remove_suffix(text.ends_with('%') ? 1 : 0);
    double value = 0;
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
    return failure == std::errc() && end == text.end();
}

std::string delimited(const TextTable& table, char separator) {
    const auto escape = [&](std::string cell) {
        if (cell.find_first_of("=+-@\t\r") == 0 && !isNumber(cell)) {
            cell.insert(0, "'");
        }
        const bool isPlain = cell.find_first_of({separator, '"', '\r', '\n'}) == std::string::npos;
        return isPlain ? cell : '"' + replaced(cell, "\"", "\"\"") + '"';
    };
    std::string text = table.header.empty() ? "" : lineOf(table.header, {&separator, 1}, escape) + '\n';
    for (const Cells& row : table.rows) {
        text += lineOf(row, {&separator, 1}, escape) + '\n';
    }
    return text;
}

std::string escapedMarkdown(const std::string& text) {
    std::string result;
    for (const char letter : simplified(text)) {
        result.append(contains("\\`*_[]<>|&#~$", {&letter, 1}) ? "\\" : "").push_back(letter);
    }
    return result;
}

std::string escapedLatex(const std::string& text) {
    // A bracket or a star at the start of a row would be read as an argument of the line break before it.
    static const std::map<char, std::string_view> replacements{{'\\', "\\textbackslash{}"},
                                                               {'~', "\\textasciitilde{}"},
                                                               {'^', "\\textasciicircum{}"},
                                                               {'<', "\\textless{}"},
                                                               {'>', "\\textgreater{}"},
                                                               {'|', "\\textbar{}"},
                                                               {'&', "\\&"},
                                                               {'%', "\\%"},
                                                               {'$', "\\$"},
                                                               {'#', "\\#"},
                                                               {'_', "\\_"},
                                                               {'{', "\\{"},
                                                               {'}', "\\}"},
                                                               {'[', "{[}"},
                                                               {'*', "{*}"}};
    return replaced(substituted(simplified(text), replacements), "±", "$\\pm$");
}

} // namespace

std::string toCsv(const TextTable& table) {
    return delimited(table, ',');
}

std::string toTsv(const TextTable& table) {
    return delimited(table, '\t');
}

std::string toMarkdown(const TextTable& table) {
    std::string text = table.caption.empty() ? "" : concat("**", escapedMarkdown(table.caption), "**\n\n");
    text += concat("| ", lineOf(table.header, " | ", escapedMarkdown), " |\n|",
                   join(Cells(table.header.size(), "---"), "|"), "|\n");
    for (const Cells& row : table.rows) {
        text += concat("| ", lineOf(row, " | ", escapedMarkdown), " |\n");
    }
    return text;
}

std::string toLatex(const TextTable& table) {
    std::string text = concat("\\begin{table}\n\\centering\n\\begin{tabular}{", std::string(table.header.size(), 'l'),
                              "}\n\\toprule\n", lineOf(table.header, " & ", escapedLatex), " \\\\\n\\midrule\n");
    for (const Cells& row : table.rows) {
        text += lineOf(row, " & ", escapedLatex) + " \\\\\n";
    }
    return concat(text, "\\bottomrule\n\\end{tabular}\n\\caption{", escapedLatex(table.caption), "}\n\\end{table}\n");
}

std::string toHtml(const TextTable& table) {
    std::string text = concat("<table>\n<caption>", escapedHtml(table.caption), "</caption>\n<tr><th>",
                              lineOf(table.header, "</th><th>", escapedHtml), "</th></tr>\n");
    for (const Cells& row : table.rows) {
        text += concat("<tr><td>", lineOf(row, "</td><td>", escapedHtml), "</td></tr>\n");
    }
    return text + "</table>\n";
}

std::string escapedHtml(std::string_view text) {
    return substituted(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}});
}

} // namespace statelens
