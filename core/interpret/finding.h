#pragma once

#include "evaluation/intervals.h"
#include "support/text_table.h"
#include "support/warning.h"

namespace statelens {

struct MapCell {
    double value = 0;
    std::optional<Bounds> interval; ///< of 95%
    std::size_t n = 1;              ///< the pairs, cases or samples behind it
    std::optional<std::size_t> rank;

    bool operator==(const MapCell&) const = default;
};

struct MapRow {
    enum class Kind { Plain, Changed, Control };

    std::string name;
    Kind kind = Kind::Plain;
    std::vector<std::optional<MapCell>> cells; ///< one for each column; absent where there is nothing to measure

    bool operator==(const MapRow&) const = default;
};

/// What one of the tools has found: a map of numbers, with what a reader needs to judge it.
struct Finding {
    std::string title;
    std::string summary;
    /// These three are single words, and head the columns of the tidy table.
    std::string rowKind;
    std::string columnKind;
    std::string measure;
    std::string axisLabel; ///< above the columns
    std::string scaleLabel;
    bool isShare = false; ///< its values run from 0 to 1; otherwise they diverge from 0
    std::vector<std::string> columns;
    std::vector<MapRow> rows;
    TextTable details; ///< the pairs, the samples or the states behind the map; may be empty
    Warnings warnings;
};

/// "0.34", "62.5%" or "#2 12.0%".
std::string formatCell(const Finding& finding, const MapCell& cell);
/// A sentence that names the cell's row and column, with its interval.
std::string describeCell(const Finding& finding, const MapRow& row, std::size_t column);

/// A row for each cell. Warnings are a column.
TextTable tidyTable(const Finding& finding);

Json toJson(const Finding& finding);
Finding findingFromJson(const Json& json);

} // namespace statelens
