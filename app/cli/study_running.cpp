#include "study_running.h"

#include "console.h"
#include "inputs.h"
#include "runners/detached.h"
#include "runners/slurm.h"
#include "studies/study_estimate.h"

namespace statelens::cli {

Option Effort::jobsOption() {
    return number("--jobs", jobs, 1, 32,
                  "Stages at once on each device; they share the cores unless --threads is given");
}

void Effort::apply() const {
    useThreads(threads > 0 || jobs == 1 ? threads : std::max<std::int64_t>(1, cpuThreads() / jobs));
}

StudyReport reportOf(const Workspace& workspace, const StudyPlan& plan) {
    std::vector<StageStatus> statuses = statusesWithSlurm(workspace, plan);
    StudyReport report = readStudyReport(workspace.studies().store(), plan);
    report.stages = std::move(statuses);
    return report;
}

void printResults(const StudyReport& report) {
    std::string text = concat(report.plan.title, ": ", describeProgress(report), ". ", report.plan.note, "\n");
    for (const Figure& figure : report.figures) {
        text += concat("\n", figure.title, figure.xLabel.empty() ? "" : ", by " + asciiLower(figure.xLabel), "\n");
        for (const FigureSeries& series : figure.series) {
            for (const FigurePoint& point : series.points) {
                text += concat("  ", series.label, figure.xLabel.empty() ? "" : concat(" at ", point.x), ": ",
                               describe(figure, point), "\n");
            }
        }
        text += figure.floor ? concat("  ", figure.floorLabel, ": ", formatPercent(*figure.floor), "\n") : "";
    }
    print(printable(text + (report.findings.empty() ? "" : "\n" + join(report.findings, "\n") + "\n")));
}

void runHere(const Workspace& workspace, const StudyPlan& plan, const Effort& effort, const Task& task) {
    const StageStore store = workspace.studies().store();
    store.clearFailures(plan);
    task.notice(describeCost(store.statuses(plan), {}));
    workOnJobs(workspace, {StudyShelf::idOf(plan.name)}, effort.device, task, effort.jobs);
    printResults(reportOf(workspace, plan));
}

} // namespace statelens::cli
