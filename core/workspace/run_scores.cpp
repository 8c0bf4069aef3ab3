#include "workspace/run_scores.h"

#include "evaluation/evaluation_file.h"
#include "evaluation/metric_warnings.h"

namespace statelens {
namespace {

/// A column compares the runs themselves, so a figure of checked or reranked samples gives way to that of plain ones.
RunScores::Score plainScoreOf(const Metric& metric) {
    const auto plain = std::ranges::find(metric.parts, plainPart, &Metric::name);
    const Metric& shown = plain != metric.parts.end() ? *plain : metric;
    return {shown.value, shown.interval};
}

} // namespace

std::map<std::string, RunScores> readRunScores(const Workspace& workspace, const Catalogue& catalogue,
                                               const Task& task) {
    std::map<std::string, RunScores> scores;
    for (const StudyEntry& study : catalogue.studies) {
        const StudyPlan& plan = study.report.plan;
        for (const ResultRow& row : readResults(workspace.studies().store(), plan)) {
            // Studies can share a stage and test it on different data, so only the study that lists it counts.
            const RunEntry* run = catalogue.run(workspace.stageRunId(row.cell.stage));
            if (run != nullptr && run->study == plan.name) {
                RunScores& own = scores[run->id];
                own.byMetric[row.metric.name] = plainScoreOf(row.metric);
                own.data = concat(plan.name, ", ", plan.data.reportedSplit, " data");
                mergeWarnings(own.warnings, row.warnings);
            }
        }
    }
    for (const RunEntry& run : catalogue.runs) {
        throwIfStopped(task.stop);
        const CorpusEntry* corpus = catalogue.corpus(run.devCorpus);
        if (!run.study.empty() || !run.record || corpus == nullptr) {
            continue;
        }
        const std::filesystem::path file = Workspace::evaluationFile(run.folder, *run.record, corpus->id);
        if (!std::filesystem::exists(file)) {
            continue;
        }
        RunScores& own = scores[run.id];
        try {
            const Evaluation evaluation = readEvaluation(file);
            own.data = corpus->name;
            own.warnings = warningsOf(evaluation, worldOf(*run.record));
            for (const Metric& metric : evaluation.metrics) {
                own.byMetric[metric.name] = plainScoreOf(metric);
            }
        } catch (const Error& failure) {
            own.warnings.push_back({"damaged_results", 1, failure.what(), "Evaluate the run again."});
        }
    }
    return scores;
}

} // namespace statelens
