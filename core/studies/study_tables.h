#pragma once

#include "studies/study_report.h"
#include "support/text_table.h"

namespace statelens {

/// A row for each series and a column for each x, as a paper prints it.
TextTable summaryTable(const Figure& figure);
/// Every number that the figures draw, unrounded: a row for each point, replicate and floor.
TextTable plottedNumbers(const std::vector<Figure>& figures);
/// Each other series minus `base`, paired by seed and transcript, at each x and in each metric that both have.
TextTable pairedDifferences(const StudyPlan& plan, const std::vector<ResultRow>& rows, const std::string& base);

/// "csv" and "json" have a row for each replicate; then "plotted", "markdown" and "latex".
const std::vector<std::string>& tableFormats();
/// By the file's extension; "csv" if that is none of theirs.
std::string tableFormatOf(const std::filesystem::path& file);
std::string exportTables(const StageStore& store, const StudyPlan& plan, const std::string& format);

/// One page that needs no other file. `pictures` are the figures as SVG.
std::string htmlReport(const StageStore& store, const StudyReport& report, const std::vector<std::string>& pictures);

} // namespace statelens
