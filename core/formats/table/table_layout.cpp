#include "formats/table/table_layout.h"

#include "formats/table.h"

#include <algorithm>
#include <charconv>

namespace statelens {
namespace {

constexpr std::size_t rowsToTry = 20;

/// "Transcript ID" and "transcript_id" are one name.
std::string folded(std::string_view name) {
    return join(wordsOf(replaced(replaced(asciiLower(name), "_", " "), "-", " ")), "");
}

std::vector<Row> firstRows(const SourceFile& file, char delimiter) {
    std::vector<Row> rows;
    forEachRow(std::string_view(file.text).substr(0, 1'000'000), delimiter, [&](Row& row) {
        rows.push_back(std::move(row));
        return rows.size() < rowsToTry;
    });
    return rows;
}

std::map<std::string, std::size_t> rolesIn(const Row& header, const std::map<std::string, std::string>& mapping,
                                           const std::vector<std::string>& roles) {
    std::map<std::string, std::size_t> columns;
    for (const std::string& role : roles) {
        const auto mapped = mapping.find(role);
        const auto plays = [&](const std::string& cell) {
            const std::string name = folded(cell);
            if (mapped != mapping.end()) {
                return !name.empty() && name == folded(mapped->second);
            }
            const auto isTaken = [&](const auto& entry) { return folded(entry.second) == name; };
            return (name == role || (role == "transcript" && name == "transcriptid")) &&
                   std::ranges::none_of(mapping, isTaken);
        };
        if (const auto found = std::ranges::find_if(header.cells, plays); found != header.cells.end()) {
            columns[role] = found - header.cells.begin();
        }
    }
    return columns;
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

} // namespace

const std::vector<std::string>& columnRoles() {
    static const std::vector<std::string> roles{"transcript", "step",  "text",  "entity",
                                                "attribute",  "value", "layer", "split"};
    return roles;
}

std::optional<TableLayout> findTableLayout(const SourceFile& file, const std::map<std::string, std::string>& mapping,
                                           const std::vector<std::string>& roles) {
    const std::string extension = asciiLower(file.path.extension().string());
    const bool isNamedAsTable = extension == ".csv" || extension == ".tsv" || !mapping.empty();
    std::optional<TableLayout> best;
    std::size_t bestMerit = 0;
    for (const char delimiter : {extension == ".tsv" ? '\t' : ',', ',', '\t', ';', '|'}) {
        const std::vector<Row> rows = file.isJson() ? std::vector<Row>() : firstRows(file, delimiter);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            TableLayout layout{delimiter, rows[index], rolesIn(rows[index], mapping, roles)};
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

std::optional<TablePreview> previewTable(const std::filesystem::path& file) {
    const SourceFile source(file);
    const auto layout = findTableLayout(source, {});
    if (!layout) {
        return std::nullopt;
    }
    TablePreview preview{layout->header.cells};
    for (Row& row : firstRows(source, layout->delimiter)) {
        if (row.line > layout->header.line) {
            preview.rows.push_back(std::move(row.cells));
        }
    }
    for (const auto& [role, column] : layout->columns) {
        preview.columns[role] = preview.header[column];
    }
    return preview;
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
