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
        "annotator", "author",  "comment", "comments", "date",   "id",     "index", "label", "line",
        "n",         "no",      "note",    "notes",    "number", "remark", "role",  "row",   "sentence",
        "source",    "speaker", "state",   "states",   "story",  "time",   "title", "turn",  "type"};
    return names.contains(foldedName(header)) || header.starts_with("Unnamed: ");
}

bool isAnyMentioned(const std::vector<StateColumn>& columns, const TableLayout& layout, const RowSource& rows) {
    constexpr std::size_t bytesToSearch = 100'000;
    std::string text;
    rows([&](const Row& row) {
        text.append(asciiLower(cellOf(row, layout, "text"))).append("\n");
        return text.size() < bytesToSearch;
    });
    return std::ranges::any_of(columns, [&](const StateColumn& state) {
        // "box_1" and "lamp_power" are mentioned as a box and a lamp.
        const std::string name = asciiLower(state.entity.substr(0, state.entity.find_first_of("_ 0123456789")));
        return !name.empty() && findWords(text, name) != std::string::npos;
    });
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
    if (layout.columns.contains("attribute") || layout.columns.contains("value")) {
        return {};
    }
    for (const std::size_t column : candidates) {
        if (!isAboutTheRow(layout.header.cells[column])) {
            columns.push_back(stateColumnAt(layout, column));
        }
    }
    const bool areStates =
        !columns.empty() && (layout.columns.contains("entity") || isAnyMentioned(columns, layout, rows));
    return areStates ? columns : std::vector<StateColumn>();
}

} // namespace statelens
