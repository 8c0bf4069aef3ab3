#include "studies/study_report.h"

#include "evaluation/metric_warnings.h"
#include "studies/diagnosis.h"
#include "studies/exchange_rate.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

std::size_t countStoredResults(const StageStore& store, const StudyPlan& plan) {
    std::size_t count = 0;
    for (const Cell& cell : plan.cells) {
        if (store.run(cell.stage).isFinished()) {
            count += std::ranges::count_if(cell.metrics, [&](const std::string& name) {
                return store.storedMetric(plan, cell.stage, name).has_value();
            });
        }
    }
    return count;
}

} // namespace

std::size_t StudyReport::count(StageState state) const {
    return std::ranges::count(stages, state, &StageStatus::state);
}

StudyReport readStudyReport(const StageStore& store, StudyPlan plan) {
    StudyReport report{.stages = store.statuses(plan)};
    // They are counted first, so that one which arrives meanwhile is not taken for a damaged one.
    const std::size_t stored = countStoredResults(store, plan);
    std::vector<std::string> unserved;
    const std::vector<ResultRow> rows = readResults(store, plan, &unserved);
    report.figures = figuresOf(plan, rows);
    report.questions = questionsOf(plan, rows);
    if (const auto diagnosis = plan.diagnose ? diagnose(rows) : std::nullopt) {
        report.findings = describe(*diagnosis);
    }
    for (const ExchangeRate& rate : exchangeRates(plan, rows)) {
        report.findings.push_back(describe(rate));
    }
    report.warnings = plan.warnings;
    ResultRows all;
    for (const ResultRow& row : rows) {
        all.push_back(&row);
    }
    mergeWarnings(report.warnings, sharedWarnings(all));
    for (const Figure& figure : report.figures) {
        mergeWarnings(report.warnings, figure.warnings);
    }
    const std::set<std::string> reasons(unserved.begin(), unserved.end());
    addWarning(report.warnings, {"unserved_metrics", reasons.size(), join({reasons.begin(), reasons.end()}, ". ") + ".",
                                 "Compare these series by another metric."});
    const std::size_t damaged = stored - std::min(stored, rows.size() + unserved.size());
    addWarning(report.warnings,
               {"damaged_results", damaged, concat(damaged, " stored results are damaged, and left out."),
                "Run the study again, which measures them anew."});
    addWarning(report.warnings,
               {"unchecked_data", plan.isDataChecked ? 0U : 1U,
                "An earlier release planned this study, and did not check its data for leaks.",
                "Update, resume or export it, which checks that and trains nothing that is finished."});
    report.canBeRefreshed = damaged > 0 || !plan.isDataChecked || std::ranges::any_of(rows, [&](const ResultRow& row) {
                                return plan.versions.contains(row.metric.name) &&
                                       plan.versions.at(row.metric.name) !=
                                           currentVersion(row.metric.name, worldOf(store.run(row.cell.stage).read()));
                            });
    report.plan = std::move(plan);
    return report;
}

std::string describeProgress(const std::vector<StageStatus>& stages) {
    using enum StageState;
    const auto count = [&](StageState state) { return std::ranges::count(stages, state, &StageStatus::state); };
    std::string text = concat(count(Done), " of ", stages.size(), " stages done");
    for (const StageState state : {Running, Queued, Failed, Blocked}) {
        text += count(state) > 0 ? concat(", ", count(state), " ", nameOf(state)) : "";
    }
    return text;
}

} // namespace statelens
