#pragma once

#include "formats/reading.h"
#include "formats/table.h"
#include "formats/table/csv.h"

namespace statelens {

using ColumnMapping = std::map<std::string, std::string>; ///< as in ReadOptions

/// Where a table's header is, and what its columns mean.
struct TableLayout {
    char delimiter = ',';
    Row header;
    std::map<std::string, std::size_t> columns; ///< by role
    Quoting quoting = Quoting::Checked;
};

/// Of a table of transcripts. Nothing if the file does not look like a table.
std::optional<TableLayout> findTableLayout(const SourceFile& file, const ReadOptions& options);
/// Of a table with other roles.
std::optional<TableLayout> findTableLayout(const SourceFile& file, const ColumnMapping& mapping,
                                           const std::vector<std::string>& roles);

using RowVisitor = std::function<bool(Row&)>;
/// Visits rows until the visitor returns false, and can do so again.
using RowSource = std::function<void(const RowVisitor&)>;
/// Without repeated headers. The arguments must outlive the result.
RowSource rowsBelowHeader(const SourceFile& file, const TableLayout& layout);

/// "Transcript ID" and "transcript_id" are one name.
std::string foldedName(std::string_view name);
/// Which of the names plays each role: the one that the mapping gives, or else the role's own.
std::map<std::string, std::size_t> rolesIn(const std::vector<std::string>& names, const ColumnMapping& mapping,
                                           const std::vector<std::string>& roles);
/// Of those that have a name.
std::vector<std::size_t> columnsWithoutRole(const TableLayout& layout);
/// For a message, with as many of the names as fit.
std::string listOfNames(const std::vector<std::string>& names);
/// Says that no column or key has the name, and lists those that there are.
UnmappedTable unmappedColumn(const SourceFile& file, std::size_t line, std::string_view name,
                             const std::vector<std::string>& names);

/// Throws an Error for a row with an open quote or with too many cells.
void requireWholeRow(const Row& row, const TableLayout& layout);
/// Blank if no column plays the role, or the row ends before it.
const std::string& cellOf(const Row& row, const TableLayout& layout, const std::string& role);
/// Throws an Error unless the cell holds a whole number.
std::int64_t stepNumber(const std::string& cell);

} // namespace statelens
