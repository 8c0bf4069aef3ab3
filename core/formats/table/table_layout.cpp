#include "formats/table/table_layout.h"

#include "formats/table.h"

#include <algorithm>
#include <charconv>

namespace statelens {
namespace {

constexpr std::size_t rowsToTry = 20;

std::vector<Row> firstRows(std::string_view text, char delimiter, Quoting quoting) {
    std::vector<Row> rows;
    const auto take = [&](Row& row) {
        rows.push_back(std::move(row));
        return rows.size() < rowsToTry;
    };
    forEachRow(text.substr(0, 1'000'000), delimiter, take, quoting);
    return rows;
}

/// A row of short names above rows of its own width.
bool looksLikeHeader(std::span<const Row> rows, std::size_t leastWidth) {
    const auto isName = [](const std::string& cell) {
        return wordsOf(cell).size() <= 3 && !cell.ends_with('.') && !cell.ends_with('!');
    };
    return rows.size() > 1 && rows[0].cells.size() >= leastWidth && std::ranges::all_of(rows[0].cells, isName) &&
           std::ranges::all_of(rows, [&](const Row& row) { return row.width == rows[0].width; });
}

/// Higher is better, and 0 is no header.
std::size_t meritOf(const TableLayout& layout, std::span<const Row> rows, bool isNamedAsTable) {
    if (layout.columns.size() >= 2 || (isNamedAsTable && !layout.columns.empty())) {
        return 1000 * layout.columns.size() + std::min<std::size_t>(layout.header.cells.size(), 999);
    }
    if (looksLikeHeader(rows, isNamedAsTable || layout.delimiter == '\t' ? 2 : 3) &&
        (isNamedAsTable || rows.size() > 2)) {
        return std::min<std::size_t>(layout.header.cells.size(), 999);
    }
    return isNamedAsTable ? 1 : 0;
}

std::optional<TableLayout> bestLayout(const SourceFile& file, const ReadOptions& options,
                                      const std::vector<std::string>& roles) {
    if (file.isJson()) {
        return std::nullopt;
    }
    const std::string extension = asciiLower(file.name.extension().string());
    const bool isNamedAsTable =
        extension == ".csv" || extension == ".tsv" || !options.columns.empty() || options.format == "table";
    std::optional<TableLayout> best;
    std::size_t bestMerit = 0;
    for (const char delimiter : std::string_view(extension == ".tsv" ? "\t,;|" : ",\t;|")) {
        const Quoting quoting = keepsEarlierRules(options) ? Quoting::Unchecked : quotingOf(file.text, delimiter);
        const std::vector<Row> rows = firstRows(file.text, delimiter, quoting);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            TableLayout layout{delimiter, rows[index], rolesIn(rows[index].cells, options.columns, roles), quoting};
            // Without known names, only the first few rows can be the header.
            const auto below = index < 4 ? std::span(rows).subspan(index) : std::span<const Row>();
            if (const std::size_t merit = meritOf(layout, below, isNamedAsTable); merit > bestMerit) {
                bestMerit = merit;
                best = std::move(layout);
            }
        }
    }
    return best;
}

} // namespace

const std::vector<std::string>& columnRoles() {
    static const std::vector<std::string> roles{"transcript", "step",  "text",  "entity", "attribute",
                                                "value",      "layer", "split", "group"};
    return roles;
}

std::optional<TableLayout> findTableLayout(const SourceFile& file, const ReadOptions& options) {
    std::vector<std::string> roles = columnRoles();
    if (keepsEarlierRules(options)) {
        std::erase(roles, "group");
    }
    return bestLayout(file, options, roles);
}

std::optional<TableLayout> findTableLayout(const SourceFile& file, const ColumnMapping& mapping,
                                           const std::vector<std::string>& roles) {
    return bestLayout(file, {.columns = mapping}, roles);
}

RowSource rowsBelowHeader(const SourceFile& file, const TableLayout& layout) {
    return [&](const RowVisitor& visit) {
        const auto visitBelow = [&](Row& row) {
            return row.line <= layout.header.line || row.cells == layout.header.cells || visit(row);
        };
        forEachRow(file.text, layout.delimiter, visitBelow, layout.quoting);
    };
}

std::string foldedName(std::string_view name) {
    return join(wordsOf(replaced(replaced(asciiLower(name), "_", " "), "-", " ")), "");
}

std::map<std::string, std::size_t> rolesIn(const std::vector<std::string>& names, const ColumnMapping& mapping,
                                           const std::vector<std::string>& roles) {
    std::map<std::string, std::size_t> columns;
    for (const std::string& role : roles) {
        const auto mapped = mapping.find(role);
        const auto plays = [&](const std::string& cell) {
            const std::string name = foldedName(cell);
            if (mapped != mapping.end()) {
                return !name.empty() && name == foldedName(mapped->second);
            }
            const auto isTaken = [&](const auto& entry) { return foldedName(entry.second) == name; };
            return (name == role || ((role == "transcript" || role == "group") && name == role + "id")) &&
                   std::ranges::none_of(mapping, isTaken);
        };
        if (const auto found = std::ranges::find_if(names, plays); found != names.end()) {
            columns[role] = found - names.begin();
        }
    }
    return columns;
}

std::vector<std::size_t> columnsWithoutRole(const TableLayout& layout) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < layout.header.cells.size(); ++column) {
        const auto isIt = [&](const auto& entry) { return entry.second == column; };
        if (std::ranges::none_of(layout.columns, isIt) && !layout.header.cells[column].empty()) {
            columns.push_back(column);
        }
    }
    return columns;
}

std::string listOfNames(const std::vector<std::string>& names) {
    constexpr std::size_t mostBytes = 300;
    std::string list;
    for (const std::string& name : names) {
        if (list.size() > mostBytes) {
            return list + ", …";
        }
        list += (list.empty() ? "" : ", ") + excerptOf(name);
    }
    return list;
}

UnmappedTable unmappedColumn(const SourceFile& file, std::size_t line, std::string_view name,
                             const std::vector<std::string>& names) {
    const char* const noun = file.isJson() ? "key" : "column";
    return {file.path, line,
            concat("no ", noun, " is called \"", name, "\"; the ", noun, "s are ", listOfNames(names))};
}

void requireWholeRow(const Row& row, const TableLayout& layout) {
    if (row.isUnclosed) {
        throw Error("a quote is opened here and never closed");
    }
    if (row.cells.size() > layout.header.cells.size()) {
        throw Error(concat("the row has ", row.cells.size(), " cells and the header ", layout.header.cells.size(),
                           "; put quotes around a text that holds the separator"));
    }
}

const std::string& cellOf(const Row& row, const TableLayout& layout, const std::string& role) {
    static const std::string blank;
    const auto column = layout.columns.find(role);
    return column == layout.columns.end() || column->second >= row.cells.size() ? blank : row.cells[column->second];
}

std::int64_t stepNumber(const std::string& cell) {
    // A data frame writes 3.0 where its column has a gap.
    std::int64_t number = 0;
    const auto [end, failure] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
    const std::string_view rest(end, cell.data() + cell.size());
    const bool isWhole = rest.empty() || rest == "." || rest == ".0" || rest == ".00" || rest == ",0" || rest == ",00";
    if (failure != std::errc() || !isWhole || number < 0) {
        throw Error(concat("the step must be a whole number, but is \"", cell.substr(0, 40), '"'));
    }
    return number;
}

} // namespace statelens
