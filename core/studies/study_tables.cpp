#include "studies/study_tables.h"

#include "studies/comparisons.h"
#include "studies/html_report.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

std::string exact(double value) {
    return plainText(value);
}

std::array<std::string, 2> exact(const std::optional<Bounds>& interval) {
    return interval ? std::array{exact(interval->low), exact(interval->high)} : std::array<std::string, 2>();
}

/// Every run may have a warning of one kind. A caption spells out the first, and only counts the others.
std::string captionOf(const Warnings& warnings) {
    Warnings first;
    Warnings others;
    for (const Warning& warning : warnings) {
        const bool isNew = std::ranges::count(first, warning.kind, &Warning::kind) == 0;
        (isNew ? first : others).push_back(warning);
    }
    return concat(first.empty() ? "" : " Warnings: " + describe(first, " "),
                  others.empty() ? "" : concat(" ", others.size(), " more: ", labelsOf(others), "."));
}

/// Why a series is not what its row suggests, in a few words.
std::string marksOf(const FigureSeries& series) {
    Warnings warnings;
    for (const FigurePoint& point : series.points) {
        addWarnings(warnings, point.warnings);
    }
    const std::string labels = labelsOf(warnings);
    return series.isReference ? "reference: the same runs in every column" + (labels.empty() ? "" : "; " + labels)
                              : labels;
}

} // namespace

TextTable summaryTable(const Figure& figure) {
    TextTable table{concat(figure.title,
                           ": the mean, ± its standard error over replicates, and a 95% interval over seeds and "
                           "transcripts. With one replicate the interval leaves out the seed.",
                           captionOf(figure.warnings)),
                    {figure.xLabel}};
    for (const double x : figure.xs) {
        table.header.push_back(figure.xLabel.empty() ? figure.yLabel : concat(x));
    }
    for (const FigureSeries& series : figure.series) {
        auto& row = table.rows.emplace_back(1, series.label);
        for (const double x : figure.xs) {
            const auto point = std::ranges::find(series.points, x, &FigurePoint::x);
            row.push_back(point == series.points.end() ? "" : describe(figure, *point));
        }
    }
    if (figure.floor) {
        table.rows.emplace_back(table.header.size(), formatPercent(*figure.floor)).front() = figure.floorLabel;
    }
    if (std::ranges::any_of(figure.series, [](const FigureSeries& series) { return !marksOf(series).empty(); })) {
        table.header.emplace_back("Warnings");
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            table.rows[row].push_back(row < figure.series.size() ? marksOf(figure.series[row]) : "");
        }
    }
    return table;
}

TextTable plottedNumbers(const std::vector<Figure>& figures) {
    TextTable table{.header = {"figure", "metric", "series", "kind", "x", "seed", "value", "low", "high", "replicates",
                               "planned", "interval_low", "interval_high", "reference", "warnings"}};
    for (const Figure& figure : figures) {
        for (const FigureSeries& series : figure.series) {
            const std::string reference = series.isReference ? "true" : "false";
            for (const FigurePoint& point : series.points) {
                const std::string x = figure.xLabel.empty() ? "" : exact(point.x);
                const std::string warnings = describe(point.warnings, " ");
                const auto whole = exact(point.interval);
                const auto band = point.replicates.size() > 1 ? exact(Bounds{point.low, point.high}) : whole;
                table.rows.push_back({figure.title, figure.metric, series.label, "mean", x, "", exact(point.value),
                                      band[0], band[1], concat(point.replicates.size()), concat(point.planned),
                                      whole[0], whole[1], reference, warnings});
                for (const Replicate& one : point.replicates) {
                    const auto own = exact(one.interval);
                    table.rows.push_back({figure.title, figure.metric, series.label, "replicate", x, concat(one.seed),
                                          exact(one.value), own[0], own[1], "", "", own[0], own[1], reference,
                                          warnings});
                }
            }
        }
        if (figure.floor) {
            table.rows.push_back(
                {figure.title, figure.metric, figure.floorLabel, "floor", "", "", exact(*figure.floor)});
            table.rows.back().resize(table.header.size());
        }
    }
    return table;
}

TextTable pairedDifferences(const StudyPlan& plan, const std::vector<ResultRow>& rows, const std::string& base) {
    TextTable table{concat("Differences from ", base, ", paired by seed and transcript"),
                    {"Metric", "Series", plan.x, "Difference", "95% interval", "Note", "Warnings"}};
    const std::vector<ResultPoint> points = pointsOf(plan, rows);
    for (const ResultPoint& from : points) {
        for (const ResultPoint& point : points) {
            const bool isPair =
                from.series == base && point.series != base && point.metric == from.metric && point.x == from.x;
            if (const auto difference = isPair ? pairedDifference(point.rows, from.rows) : std::nullopt) {
                const auto text = [&](double value) { return formatSigned({point.metric}, value); };
                const std::optional<Bounds>& interval = difference->interval;
                Warnings warnings = sharedWarnings(point.rows);
                mergeWarnings(warnings, sharedWarnings(from.rows));
                addWarning(warnings, unpairedContexts(point.rows, from.rows));
                table.rows.push_back({point.metric, point.series, plan.x.empty() ? "" : concat(point.x),
                                      text(difference->value),
                                      interval ? concat(text(interval->low), " to ", text(interval->high)) : "none",
                                      adviceOn(*difference), labelsOf(warnings)});
            }
        }
    }
    return table;
}

const std::vector<std::string>& tableFormats() {
    static const std::vector<std::string> names{"csv", "tsv", "json", "plotted", "markdown", "latex", "html"};
    return names;
}

std::string tableFormatOf(const std::filesystem::path& file) {
    const std::string extension = asciiLower(file.extension().string());
    const std::map<std::string, std::string> formats{{".tsv", "tsv"},           {".tab", "tsv"},   {".json", "json"},
                                                     {".md", "markdown"},       {".tex", "latex"}, {".html", "html"},
                                                     {".markdown", "markdown"}, {".htm", "html"}};
    const std::set<std::string> others{".pdf",     ".svg",   ".png", ".jpg",  ".xls", ".xlsx", ".ods", ".docx",
                                       ".parquet", ".jsonl", ".xml", ".yaml", ".yml", ".zip",  ".gz"};
    if (others.contains(extension)) {
        throw UsageError(concat("a study is not exported as ", extension,
                                "; the extensions are .csv, .tsv, .json, .md, .tex and .html, and statelens --export "
                                "draws the figures"));
    }
    return formats.contains(extension) ? formats.at(extension) : "csv";
}

std::string tableIn(const std::string& format, const TextTable& table) {
    if (format == "markdown" || format == "latex") {
        return format == "latex" ? toLatex(table) : toMarkdown(table);
    }
    if (format == "html") {
        return "<!doctype html>\n<meta charset=\"utf-8\">\n" + toHtml(table);
    }
    return format == "tsv" ? toTsv(table) : toCsv(table);
}

std::string exportTables(const StageStore& store, const StudyPlan& stored, const std::string& format) {
    if (format == "html") {
        return htmlReport(store, stored, {});
    }
    const StudyPlan plan = store.withCheckedData(stored);
    const std::vector<ResultRow> rows = readResults(store, plan);
    if (format == "json") {
        return toJsonLine(toJson(plan, rows));
    }
    if (format == "csv" || format == "tsv") {
        return tableIn(format, tidyTable(plan, rows));
    }
    if (format == "plotted") {
        return toCsv(plottedNumbers(figuresOf(plan, rows)));
    }
    std::vector<std::string> tables;
    for (const Figure& figure : figuresOf(plan, rows)) {
        tables.push_back(tableIn(format, summaryTable(figure)));
    }
    return join(tables, "\n");
}

} // namespace statelens
