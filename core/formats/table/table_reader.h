#pragma once

#include "formats/table/table_layout.h"

namespace statelens {

/// Adds the transcripts of a table's rows, or of JSON records that have been made into rows. Throws an UnmappedTable.
void readRows(const SourceFile& file, const TableLayout& layout, const ColumnMapping& mapping, const RowSource& rows,
              Reading& reading);

} // namespace statelens
