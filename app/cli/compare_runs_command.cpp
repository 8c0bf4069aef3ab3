#include "console.h"
#include "run_arguments.h"

#include "analysis/run_comparison.h"

#include <algorithm>
#include <array>

namespace statelens::cli {
namespace {

/// The columns are as wide as their longest cells.
std::string aligned(const TextTable& table) {
    std::vector<std::vector<std::string>> lines{table.header};
    lines.insert(lines.end(), table.rows.begin(), table.rows.end());
    const auto widthOf = [](const std::string& cell) -> std::size_t {
        return std::ranges::count_if(cell, [](unsigned char byte) { return byte < 0x80 || byte >= 0xC0; });
    };
    std::vector<std::size_t> widths(table.header.size());
    for (std::vector<std::string>& cells : lines) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            cells[column] = simplified(cells[column]);
            widths[column] = std::max(widths[column], widthOf(cells[column]));
        }
    }
    std::string text;
    for (const std::vector<std::string>& cells : lines) {
        for (std::size_t column = 0; column + 1 < cells.size(); ++column) {
            text.append(cells[column]).append(widths[column] + 2 - widthOf(cells[column]), ' ');
        }
        text.append(cells.back()).append("\n");
    }
    return table.rows.empty() ? "" : text + "\n";
}

void compareTwoRuns(const RunArguments& given, const Task& task) {
    EvaluationOptions options = evaluationOptionsOf(given);
    const std::array runs{runWithWeights(given.run, task), runWithWeights(given.otherRun, task)};
    const std::array records{runs[0].read(), runs[1].read()};
    // Imported answers hold nothing out, but may tell which split is meant.
    const bool isImported = methodNamed(records[0].settings.method).kind == MethodKind::Imported;
    const bool goesByOther = given.split == heldOutSplit ? isImported : records[0].answeredSplit.empty();
    const Corpus corpus = loadDataFor(records.at(goesByOther ? 1 : 0), given.data, given.split, given.reading, task);
    for (const RunRecord& record : records) {
        requireDomainOf(record, corpus);
    }
    // Neither run is asked for what the other cannot give.
    for (const RunRecord& record : records) {
        for (const std::string& metric : metricNames()) {
            const std::string obstacle = obstacleToMeasuring(metric, record, given.temperature);
            if (!obstacle.empty() && std::ranges::count(options.metrics, metric) > 0) {
                throw Error(concat(metric, " cannot be measured of ",
                                   &record == records.data() ? given.run : given.otherRun, ": ", obstacle));
            }
            if (!obstacle.empty()) {
                options.passedOver.emplace(metric, concat(&record == records.data() ? "for A, " : "for B, ", obstacle));
            }
        }
    }
    const Evaluation a = evaluate(*given.asking.open(runs[0], task), corpus, options, task);
    const Evaluation b = evaluate(*given.asking.open(runs[1], task), corpus, options, task);
    const RunComparison comparison = compareRuns(corpus, a, b, task);
    announce(comparison.warnings, task);
    if (given.json) {
        Json json{{"a", given.run}, {"b", given.otherRun}};
        json.update(toJson(comparison, corpus));
        json["not_measured"] = a.notMeasured;
        print(toJsonLine(json));
        return;
    }
    std::vector<RunDisagreement> shown = comparison.disagreements;
    shown.resize(std::min<std::size_t>(shown.size(), given.examples));
    const auto ofA = std::ranges::count(comparison.disagreements, true, &RunDisagreement::isARight);
    const std::vector<std::string> notes = notesOf({.notMeasured = a.notMeasured});
    print(printable(concat(
        "A is ", given.run, ", and B is ", given.otherRun, ".\n\n", aligned(tableOf(comparison.metrics, "Metric")),
        aligned(tableOf(comparison.byAttribute, "Attribute")), aligned(tableOf(comparison.byChanges, "Changes")),
        "Only A is right in ", ofA, " places, and only B in ", std::ssize(comparison.disagreements) - ofA, ".\n\n",
        aligned(tableOf(shown, corpus)), join(notes, "\n"), notes.empty() ? "" : "\n",
        "The differences are paired by transcript. Their intervals leave out the seed, since each side is one "
        "run.\n")));
}

} // namespace

Command compareRunsCommand() {
    const auto given = std::make_shared<RunArguments>();
    Command command{"compare-runs",
                    "Measure two runs on the same transcripts, with paired differences and the examples that part them",
                    "tuned prompted --data test.csv",
                    {text("--metrics", "A,B", given->metrics, "By default all that both runs and the data can give"),
                     toggle("--json", given->json, "Print JSON, with all of the examples"),
                     number("--examples", given->examples, 0, 1'000'000, "How many the table shows; 20 by default")},
                    [given](const Task& task) { compareTwoRuns(*given, task); }};
    addSharedOptions(command, *given, 1);
    command.options.insert(command.options.begin() + 1,
                           required(text("OTHER", "OTHER", given->otherRun, "The run to hold against it")));
    return command;
}

} // namespace statelens::cli
