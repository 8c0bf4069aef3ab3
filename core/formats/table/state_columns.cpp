#include "formats/table/state_columns.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

/// A header is "lamp", "lamp.power", "lamp: power" or "lamp (power)". Beside a column of entities it is an attribute.
StateColumn stateColumnAt(const TableLayout& layout, std::size_t column) {
    const std::string& header = layout.header.cells[column];
    if (layout.columns.contains("entity")) {
        return {column, "", header};
    }
    if (const std::size_t mark = header.find_last_of(".:("); mark != std::string::npos) {
        const std::string entity = simplified(header.substr(0, mark));
        const std::string attribute = simplified(replaced(header.substr(mark + 1), ")", ""));
        if (!entity.empty() && attribute.find_first_not_of("0123456789") != std::string::npos) {
            return {column, entity, attribute};
        }
    }
    return {column, header, "state"};
}

/// Such columns stand in many tables, and many texts happen to have these words.
bool isAboutTheRow(const std::string& header) {
    static const std::set<std::string> names{
        "annotator", "author", "comment", "comments", "date",   "id",      "index", "label", "line",     "n",
        "no",        "note",   "notes",   "number",   "remark", "remarks", "role",  "row",   "sentence", "source",
        "speaker",   "state",  "states",  "story",    "time",   "title",   "turn",  "type"};
    return names.contains(foldedName(header)) || header.starts_with("Unnamed: ");
}

/// The start of the table's text, in lower case.
std::string someTextOf(const TableLayout& layout, const RowSource& rows) {
    constexpr std::size_t mostBytes = 200'000;
    std::string text;
    rows([&](const Row& row) {
        text.append(asciiLower(cellOf(row, layout, "text"))).append("\n");
        return text.size() < mostBytes;
    });
    return text;
}

/// "box_1" and "lamp_power" are mentioned as a box and a lamp.
bool isMentionedIn(const std::string& text, const std::string& entity) {
    const std::string name = asciiLower(entity.substr(0, entity.find_first_of("_ 0123456789")));
    return !name.empty() && findWords(text, name) != std::string::npos;
}

} // namespace

std::vector<StateColumn> findStateColumns(const TableLayout& layout, const ColumnMapping& mapping,
                                          const RowSource& rows) {
    std::vector<StateColumn> columns;
    const std::vector<std::size_t> candidates = columnsWithoutRole(layout);
    if (const auto named = mapping.find(statesRole); named != mapping.end()) {
        std::set<std::string> names{foldedName(named->second)};
        std::ranges::transform(split(named->second, "+"), std::inserter(names, names.end()), foldedName);
        for (const std::size_t column : candidates) {
            if (names.contains(foldedName(layout.header.cells[column]))) {
                columns.push_back(stateColumnAt(layout, column));
            }
        }
        return columns;
    }
    if (candidates.empty() || layout.columns.contains("attribute") || layout.columns.contains("value")) {
        return {};
    }
    const std::string text = someTextOf(layout, rows);
    for (const std::size_t column : candidates) {
        StateColumn state = stateColumnAt(layout, column);
        if (!isAboutTheRow(layout.header.cells[column]) &&
            (state.entity.empty() || isMentionedIn(text, state.entity))) {
            columns.push_back(std::move(state));
        }
    }
    return columns;
}

} // namespace statelens
