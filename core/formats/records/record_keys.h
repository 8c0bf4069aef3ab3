#pragma once

#include "formats/table/table_layout.h"

namespace statelens {

/// What the keys of a JSON record mean. They are mapped as a table's columns are.
struct RecordKeys {
    std::string steps;            ///< the key whose list holds an object for each step; empty if there is none
    std::vector<std::string> all; ///< the record's other keys, and then those of its first step
    ColumnMapping byRole;         ///< with statesRole
};

RecordKeys keysOf(const Document& record, const ColumnMapping& mapping);

/// Null unless the key holds a list that starts with an object.
const Document& firstStepOf(const Document& record, const std::string& key);
/// A string without its quotes, nothing for null, and anything else as JSON.
std::string cellTextOf(const Document& value);

} // namespace statelens
