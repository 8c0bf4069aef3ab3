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

/// "csv", "tsv" and "json" have a row for each replicate; then "plotted", "markdown", "latex", and the report as
/// "html".
const std::vector<std::string>& tableFormats();
/// By the file's extension, and "csv" for text with none of theirs. One such as .pdf or .xlsx is a UsageError.
std::string tableFormatOf(const std::filesystem::path& file);
/// In any of those formats but "json" and "plotted".
std::string tableIn(const std::string& format, const TextTable& table);
std::string exportTables(const StageStore& store, const StudyPlan& stored, const std::string& format);

} // namespace statelens
