#pragma once

#include "formats/table/table_layout.h"

namespace statelens {

/// A column of a wide table, whose cells are the values of facts.
struct StateColumn {
    std::size_t column = 0;
    std::string entity; ///< empty where each row names its own
    std::string attribute;
};

/// The columns that the mapping names for the states. Where it is silent, and the table has no column for values, they
/// are those without a role whose entity the text mentions, or all of them beside a column of entities.
std::vector<StateColumn> findStateColumns(const TableLayout& layout, const ColumnMapping& mapping,
                                          const RowSource& rows);

} // namespace statelens
