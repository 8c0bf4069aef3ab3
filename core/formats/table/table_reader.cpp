#include "formats/table/table_reader.h"

#include "formats/readers.h"
#include "formats/table/table_drafts.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr Doubt rowAboveHeader{"unread_lines", "rows above the header are not read", "Remove them if they are titles."};
constexpr Doubt cellWithoutHeader{"unread_columns", "cells without a header are not read", "Name their column."};
constexpr Doubt swallowedRow{"swallowed_rows", "quoted cells hold what look like further rows",
                             "Put a text that starts with a quotation into quotes, and double those inside it."};
constexpr Doubt guessedStateColumn{
    "guessed_columns", "columns without a role are taken for the states",
    "Confirm them with --columns states=NAME+NAME, or say with states= that there are none."};

std::vector<std::string> unusedHeaders(const TableLayout& layout, const std::vector<StateColumn>& stateColumns) {
    std::vector<std::string> headers;
    for (const std::size_t column : columnsWithoutRole(layout)) {
        if (std::ranges::count(stateColumns, column, &StateColumn::column) == 0) {
            headers.push_back(layout.header.cells[column]);
        }
    }
    return headers;
}

void requireColumns(const SourceFile& file, const TableLayout& layout, const ColumnMapping& mapping,
                    const std::vector<StateColumn>& stateColumns) {
    const auto has = [&](const std::string& role) { return layout.columns.contains(role); };
    const auto refuse = [&](std::string_view name) {
        throw unmappedColumn(file, layout.header.line, name, layout.header.cells);
    };
    for (const auto& [role, name] : mapping) {
        if (!name.empty() && role != statesRole && !has(role)) {
            refuse(name);
        }
    }
    if (const auto named = mapping.find(statesRole); named != mapping.end() && !named->second.empty()) {
        const auto isHeader = [&](std::string_view name) {
            return std::ranges::count(layout.header.cells, foldedName(name), foldedName) > 0;
        };
        if (!isHeader(named->second) && !std::ranges::all_of(split(named->second, "+"), isHeader)) {
            refuse(named->second);
        }
    }
    if (!has("text")) {
        refuse("text");
    }
    if (has("attribute") || has("value") || (has("entity") && stateColumns.empty())) {
        for (const char* role : {"entity", "attribute", "value"}) {
            if (!has(role)) {
                refuse(role);
            }
        }
    }
    // Without ids all rows make one transcript, which is a guess if another column could hold them.
    const auto others = unusedHeaders(layout, mapping.contains(statesRole) ? stateColumns : std::vector<StateColumn>());
    if (!has("transcript") && !mapping.contains("transcript") && (!others.empty() || has("group"))) {
        refuse("transcript");
    }
}

/// Data frames number their rows in a first column without a name.
void noteCellsWithoutHeader(const SourceFile& file, const TableLayout& layout, const Row& row, Reading& reading) {
    for (std::size_t column = 0; column < std::min(row.cells.size(), layout.header.cells.size()); ++column) {
        const std::string& cell = row.cells[column];
        const bool isRowNumber = column == 0 && cell.find_first_not_of("0123456789") == std::string::npos;
        if (layout.header.cells[column].empty() && !cell.empty() && !isRowNumber) {
            reading.note(cellWithoutHeader, file, row.line, cell);
        }
    }
}

/// A quotation that runs over several steps obeys the rules of CSV, and is then one cell.
void noteSwallowedRows(const SourceFile& file, const TableLayout& layout, const Row& row, Reading& reading) {
    const std::string nextRow = '\n' + row.cells.front() + layout.delimiter;
    for (const std::string& cell : row.cells) {
        if (contains(cell, nextRow)) {
            reading.note(swallowedRow, file, row.line, cell);
        }
    }
}

std::string readTable(const SourceFile& file, Reading& reading) {
    const std::optional<TableLayout> layout = findTableLayout(file, reading.options());
    if (!layout) {
        throw ForeignFile(file.path, "it has no header row");
    }
    const RowSource rows = rowsBelowHeader(file, *layout);
    readRows(file, *layout, reading.options().columns, rows, reading);
    for (const Line& line : file.lines) {
        if (line.number >= layout->header.line) {
            break;
        }
        if (!line.text.starts_with("sep=") && line.text.find_first_not_of(",;|\t\" ") != std::string_view::npos) {
            reading.note(rowAboveHeader, file, line.number, line.text);
        }
    }
    return "table";
}

} // namespace

void readRows(const SourceFile& file, const TableLayout& layout, const ColumnMapping& mapping, const RowSource& rows,
              Reading& reading) {
    const std::vector<StateColumn> stateColumns =
        keepsEarlierRules(reading.options()) ? std::vector<StateColumn>() : findStateColumns(layout, mapping, rows);
    requireColumns(file, layout, mapping, stateColumns);
    if (const std::vector<std::string> unused = unusedHeaders(layout, stateColumns); !unused.empty()) {
        reading.warn(file.path,
                     {"unread_columns", unused.size(), "these columns are not read: " + listOfNames(unused) + ".",
                      "Give one a role with --columns, if it has one."});
    }
    if (!mapping.contains(statesRole)) {
        for (const StateColumn& state : stateColumns) {
            reading.note(guessedStateColumn, file, layout.header.line, layout.header.cells[state.column]);
        }
    }
    TableDrafts table(file, layout, stateColumns, reading);
    rows([&](Row& row) {
        reading.attempt(file, row.line, [&] {
            table.add(row);
            noteCellsWithoutHeader(file, layout, row, reading);
            noteSwallowedRows(file, layout, row, reading);
        });
        return true;
    });
    table.finish();
}

Reader tableReader() {
    return {.name = "table",
            .recognises = [](const SourceFile& file,
                             const ReadOptions& options) { return findTableLayout(file, options).has_value(); },
            .read = readTable};
}

} // namespace statelens
