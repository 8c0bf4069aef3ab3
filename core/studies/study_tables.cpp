#include "studies/study_tables.h"

#include "studies/diagnosis.h"
#include "support/version.h"

#include <algorithm>

namespace statelens {
namespace {

std::string exact(double value) {
    return plainText(value);
}

TextTable stageTable(const StudyReport& report) {
    TextTable table{"Stages", {"Stage", "Key", "Status", "Settings"}};
    for (const StagePlan& stage : report.plan.stages) {
        table.rows.push_back({stage.name, stage.key, std::string(nameOf(report.stages.at(table.rows.size()).state)),
                              replaced(toJson(stage.settings).dump(), ",", ", ")});
    }
    return table;
}

} // namespace

TextTable summaryTable(const Figure& figure) {
    TextTable table{
        concat(figure.title, ": the mean and standard error over replicates, or one replicate with its 95% interval"),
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
    return table;
}

TextTable plottedNumbers(const std::vector<Figure>& figures) {
    TextTable table{
        .header = {"figure", "metric", "series", "kind", "x", "seed", "value", "low", "high", "replicates", "planned"}};
    for (const Figure& figure : figures) {
        for (const FigureSeries& series : figure.series) {
            for (const FigurePoint& point : series.points) {
                const std::string x = figure.xLabel.empty() ? "" : exact(point.x);
                table.rows.push_back({figure.title, figure.metric, series.label, "mean", x, "", exact(point.value),
                                      exact(point.low), exact(point.high), concat(point.replicates.size()),
                                      concat(point.planned)});
                for (const Replicate& one : point.replicates) {
                    table.rows.push_back({figure.title, figure.metric, series.label, "replicate", x, concat(one.seed),
                                          exact(one.value), exact(one.low), exact(one.high), "", ""});
                }
            }
        }
        if (figure.floor) {
            table.rows.push_back({figure.title, figure.metric, figure.floorLabel, "floor", "", "", exact(*figure.floor),
                                  "", "", "", ""});
        }
    }
    return table;
}

TextTable pairedDifferences(const StudyPlan& plan, const std::vector<ResultRow>& rows, const std::string& base) {
    TextTable table{concat("Differences from ", base, ", paired by seed and transcript"),
                    {"Metric", "Series", plan.x, "Difference", "95% interval"}};
    const std::vector<ResultPoint> points = pointsOf(plan, rows);
    for (const ResultPoint& from : points) {
        for (const ResultPoint& point : points) {
            const bool isPair =
                from.series == base && point.series != base && point.metric == from.metric && point.x == from.x;
            if (const auto difference =
                    isPair && !from.rows.empty() ? pairedDifference(point.rows, from.rows) : std::nullopt) {
                const auto text = [&](double value) {
                    return concat(value > 0 ? "+" : "", formatValue({point.metric}, value));
                };
                table.rows.push_back({point.metric, point.series, plan.x.empty() ? "" : concat(point.x),
                                      text(difference->value),
                                      concat(text(difference->low), " to ", text(difference->high))});
            }
        }
    }
    return table;
}

const std::vector<std::string>& tableFormats() {
    static const std::vector<std::string> names{"csv", "json", "plotted", "markdown", "latex"};
    return names;
}

std::string tableFormatOf(const std::filesystem::path& file) {
    const std::string extension = asciiLower(file.extension().string());
    return extension == ".json" ? "json" : extension == ".md" ? "markdown" : extension == ".tex" ? "latex" : "csv";
}

std::string exportTables(const StageStore& store, const StudyPlan& plan, const std::string& format) {
    const std::vector<ResultRow> rows = readResults(store, plan);
    if (format == "csv" || format == "json") {
        return format == "csv" ? toCsv(plan, rows) : toJsonLine(toJson(plan, rows));
    }
    if (format == "plotted") {
        return toCsv(plottedNumbers(figuresOf(plan, rows)));
    }
    std::vector<std::string> tables;
    for (const Figure& figure : figuresOf(plan, rows)) {
        tables.push_back(format == "latex" ? toLatex(summaryTable(figure)) : toMarkdown(summaryTable(figure)));
    }
    return join(tables, "\n");
}

std::string htmlReport(const StageStore& store, const StudyReport& report, const std::vector<std::string>& pictures) {
    const std::string title = escapedHtml(report.plan.title);
    std::string page =
        concat("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>", title, "</title>\n<style>",
               "body{font-family:sans-serif;max-width:60em;margin:2em auto;padding:0 "
               "1em}svg{width:100%;max-width:44em;height:auto}"
               "table{border-collapse:collapse;margin:1em 0}caption{text-align:left;color:#555;padding:.3em 0}"
               "th,td{text-align:left;padding:.25em 1em .25em 0;border-bottom:1px solid #ddd}</style>\n<h1>",
               title, "</h1>\n<p>", escapedHtml(describeProgress(report.stages) + ". " + report.plan.note), "</p>\n");
    for (const std::string& finding : report.findings) {
        page += concat("<p><b>", escapedHtml(finding), "</b></p>\n");
    }
    for (std::size_t index = 0; index < report.figures.size(); ++index) {
        const Figure& figure = report.figures[index];
        const std::string& picture = pictures.at(index);
        page += concat("<h2>", escapedHtml(figure.title), "</h2>\n", picture.substr(picture.find("<svg")),
                       toHtml(summaryTable(figure)));
    }
    const std::vector<ResultRow> rows = readResults(store, report.plan);
    std::vector<std::string> bases;
    for (const Figure& figure : report.figures) {
        if (const std::string& base = figure.series.front().label;
            figure.series.size() > 1 && std::ranges::count(bases, base) == 0) {
            page += concat(bases.empty() ? "<h2>Paired differences</h2>\n" : "",
                           toHtml(pairedDifferences(report.plan, rows, base)));
            bases.push_back(base);
        }
    }
    return concat(page, "<details><summary>How each run was trained</summary>\n", toHtml(stageTable(report)),
                  "</details>\n<p>Made by StateLens ", version(), ".</p>\n</html>\n");
}

} // namespace statelens
