#include "studies/study_report.h"

#include "studies/diagnosis.h"
#include "studies/exchange_rate.h"

#include <algorithm>

namespace statelens {

std::size_t StudyReport::count(StageState state) const {
    return std::ranges::count(stages, state, &StageStatus::state);
}

StudyReport readStudyReport(const StageStore& store, StudyPlan plan) {
    StudyReport report{.stages = store.statuses(plan)};
    const std::vector<ResultRow> rows = readResults(store, plan);
    report.figures = figuresOf(plan, rows);
    if (const auto diagnosis = plan.diagnose ? diagnose(rows) : std::nullopt) {
        report.findings = describe(*diagnosis);
    }
    for (const ExchangeRate& rate : exchangeRates(plan, rows)) {
        report.findings.push_back(describe(rate));
    }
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
