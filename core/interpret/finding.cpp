#include "interpret/finding.h"

#include "evaluation/metric.h"

namespace statelens {
namespace {

constexpr std::array<std::string_view, 3> rowKindNames{"plain", "changed", "control"};

std::string formatNumber(const Finding& finding, double value) {
    // A number that rounds to zero is shown without a sign.
    return finding.isShare ? formatPercent(value) : formatFixed(std::abs(value) < 0.005 ? 0 : value, 2);
}

Json cellToJson(const MapCell& cell) {
    Json json{{"value", cell.value}, {"n", cell.n}};
    putInterval(json, cell.interval);
    if (cell.rank) {
        json["rank"] = *cell.rank;
    }
    return json;
}

MapCell cellFromJson(const Json& json) {
    MapCell cell{.value = json.at("value"), .n = json.at("n")};
    if (!json.at("low").is_null()) {
        cell.interval = {json.at("low"), json.at("high")};
    }
    if (json.contains("rank")) {
        cell.rank = json.at("rank").get<std::size_t>();
    }
    return cell;
}

MapRow rowFromJson(const Json& json, std::size_t columns) {
    const auto* kind = std::ranges::find(rowKindNames, json.at("kind").get<std::string>());
    if (kind == rowKindNames.end() || json.at("cells").size() != columns) {
        throw Error("a row of the map is damaged");
    }
    MapRow row{json.at("name"), static_cast<MapRow::Kind>(kind - rowKindNames.begin())};
    for (const Json& cell : json.at("cells")) {
        row.cells.push_back(cell.is_null() ? std::nullopt : std::optional(cellFromJson(cell)));
    }
    return row;
}

} // namespace

std::string formatCell(const Finding& finding, const MapCell& cell) {
    return (cell.rank ? concat("#", *cell.rank, " ") : "") + formatNumber(finding, cell.value);
}

std::string describeCell(const Finding& finding, const MapRow& row, std::size_t column) {
    const std::string place = concat(row.name, " · ", finding.columnKind, " ", finding.columns.at(column), ": ");
    const std::optional<MapCell>& cell = row.cells.at(column);
    if (!cell) {
        return place + "nothing is measured here.";
    }
    std::string text = place + finding.measure + " " + formatCell(finding, *cell);
    if (cell->interval) {
        text += concat(" (95%: ", formatNumber(finding, cell->interval->low), " to ",
                       formatNumber(finding, cell->interval->high), ")");
    }
    return text + (cell->n > 1 ? concat(", n = ", cell->n, ".") : ".");
}

TextTable tidyTable(const Finding& finding) {
    constexpr int decimals = 6;
    TextTable table{
        finding.title,
        {"row", finding.rowKind, "kind", finding.columnKind, finding.measure, "low", "high", "n", "rank", "warnings"}};
    for (std::size_t index = 0; index < finding.rows.size(); ++index) {
        const MapRow& row = finding.rows[index];
        for (std::size_t column = 0; column < finding.columns.size(); ++column) {
            if (const std::optional<MapCell>& cell = row.cells[column]) {
                table.rows.push_back(
                    {concat(index), row.name, std::string(rowKindNames.at(static_cast<std::size_t>(row.kind))),
                     finding.columns[column], formatFixed(cell->value, decimals),
                     cell->interval ? formatFixed(cell->interval->low, decimals) : "",
                     cell->interval ? formatFixed(cell->interval->high, decimals) : "", concat(cell->n),
                     cell->rank ? concat(*cell->rank) : "", labelsOf(finding.warnings)});
            }
        }
    }
    return table;
}

Json toJson(const Finding& finding) {
    Json rows = Json::array();
    for (const MapRow& row : finding.rows) {
        Json cells = Json::array();
        for (const std::optional<MapCell>& cell : row.cells) {
            cells.push_back(cell ? cellToJson(*cell) : Json());
        }
        rows.push_back(
            {{"name", row.name}, {"kind", rowKindNames.at(static_cast<std::size_t>(row.kind))}, {"cells", cells}});
    }
    return {{"title", finding.title},
            {"summary", finding.summary},
            {"row_kind", finding.rowKind},
            {"column_kind", finding.columnKind},
            {"measure", finding.measure},
            {"axis_label", finding.axisLabel},
            {"scale_label", finding.scaleLabel},
            {"is_share", finding.isShare},
            {"columns", finding.columns},
            {"rows", rows},
            {"details", {{"header", finding.details.header}, {"rows", finding.details.rows}}},
            {"warnings", toJson(finding.warnings)}};
}

Finding findingFromJson(const Json& json) {
    Finding finding{.title = json.at("title"),
                    .summary = json.at("summary"),
                    .rowKind = json.at("row_kind"),
                    .columnKind = json.at("column_kind"),
                    .measure = json.at("measure"),
                    .axisLabel = json.at("axis_label"),
                    .scaleLabel = json.at("scale_label"),
                    .isShare = json.at("is_share"),
                    .columns = json.at("columns"),
                    .details = {.header = json.at("details").at("header"), .rows = json.at("details").at("rows")},
                    .warnings = warningsIn(json)};
    for (const Json& row : json.at("rows")) {
        finding.rows.push_back(rowFromJson(row, finding.columns.size()));
    }
    for (std::vector<std::string>& row : finding.details.rows) {
        row.resize(finding.details.header.size());
    }
    return finding;
}

} // namespace statelens
