#include "console.h"
#include "inputs.h"
#include "runners/detached.h"
#include "runners/slurm.h"
#include "runners/workspace_jobs.h"
#include "studies/presets.h"
#include "studies/study_estimate.h"
#include "studies/study_request.h"
#include "studies/study_tables.h"
#include "study_running.h"
#include "support/files.h"
#include "workspace/model_hub.h"

#include <iomanip>
#include <thread>

namespace statelens::cli {
namespace {

struct StudyArguments : StudyRequest {
    std::string action;
    std::string workspace;
    std::string on = "local";
    Effort effort;
    SlurmOptions slurm;
    bool waits = false;
    bool skipsTrial = false;
    bool json = false;
    std::string output;
    std::string format;
    std::string against;
    std::string stage;
};

struct Study {
    StudyPlan plan;
    std::optional<StudyData> data; ///< absent for a study that was taken from the workspace
};

Study findStudy(const StudyArguments& given, const StudyShelf& shelf, const Task& task) {
    const bool isFile = given.action != "stage" && given.isFile();
    const std::string name = !given.name.empty() ? given.name
                             : isFile            ? readStudySpec(given.target).name
                                                 : given.target;
    const bool isLaunching = given.action == "plan" || given.action == "run";
    const bool changesIt =
        isFile || !given.data.empty() || !given.model.empty() || !given.keep.empty() || given.replicates > 0;
    if (shelf.has(name) && !(isLaunching && changesIt)) {
        return {shelf.read(name)};
    }
    auto [spec, data] = resolveStudy(given, task);
    StudyPlan plan = given.action == "run" ? shelf.add(spec, data) : shelf.plan(spec, data);
    return {std::move(plan), std::move(data)};
}

void printStages(const StudyReport& report, const std::vector<StageEstimate>& estimates, bool asJson, Json json) {
    for (std::size_t index = 0; index < report.stages.size(); ++index) {
        const StagePlan& stage = report.plan.stages[index];
        const StageStatus& status = report.stages[index];
        const StageEstimate estimate = estimates.empty() ? StageEstimate() : estimates[index];
        Json& entry = json["stages"].emplace_back(Json{{"key", stage.key},
                                                       {"name", stage.name},
                                                       {"needs", stage.needs()},
                                                       {"state", nameOf(status.state)},
                                                       {"message", status.message}});
        if (!estimates.empty()) {
            entry.update({{"seconds", estimate.seconds}, {"bytes", estimate.bytes}});
        }
        if (!asJson) {
            print(printable(concat(stage.key, "  ", std::left, std::setw(9), nameOf(status.state), stage.name,
                                   status.message.empty() ? "" : ": " + status.message,
                                   estimate.seconds > 0 ? concat(" (", formatDuration(estimate.seconds), ", ",
                                                                 formatBytes(estimate.bytes), ")")
                                                        : "",
                                   "\n")));
        }
    }
    print(asJson ? toJsonLine(json) : "");
}

void showPlan(const StudyArguments& given, const Workspace& workspace, const Study& study, const Task& task) {
    if (given.on == "slurm") {
        print(previewSlurm(workspace, study.plan, given.slurm));
        return;
    }
    const StudyShelf shelf = workspace.studies();
    const StudyReport report = reportOf(workspace, study.plan);
    const auto estimates = given.skipsTrial
                               ? std::vector<StageEstimate>()
                               : estimateStages(study.plan, study.data ? *study.data : shelf.readData(study.plan),
                                                shelf.store(), given.effort.device, locateWholeModel, task);
    printStages(report, estimates, given.json, {{"name", study.plan.name}});
    print(given.json ? "" : describeCost(report.stages, estimates) + "\n");
}

void awaitSlurm(const Workspace& workspace, const StudyPlan& plan, const Task& task) {
    StudyReport report = reportOf(workspace, plan);
    for (; hasSlurmJobs(workspace, plan.name); report = reportOf(workspace, plan)) {
        task.advance({.activity = "On Slurm", .detail = describeProgress(report)});
        std::this_thread::sleep_for(std::chrono::seconds(2));
    }
    if (!report.isFinished()) {
        throw Error(describeProgress(report) + "; study status says why");
    }
}

void launch(const StudyArguments& given, const Workspace& workspace, const StudyPlan& plan, const Task& task) {
    if (given.on == "local") {
        runHere(workspace, plan, given.effort, task);
    } else if (given.on == "background") {
        const std::string id = StudyShelf::idOf(plan.name);
        workspace.studies().store().clearFailures(plan);
        startDetachedWorker(workspace, {id}, given.effort.device, given.effort.jobs);
        print(concat("Started a worker. Its log is ", (workspace.workerFolder(id) / "log").string(), "\n"));
    } else {
        const auto jobs = submitToSlurm(workspace, plan, given.slurm);
        print(jobs.empty() ? "Nothing is left to submit.\n" : "Submitted the job arrays " + join(jobs, ", ") + ".\n");
        if (given.waits) {
            awaitSlurm(workspace, plan, task);
            printResults(reportOf(workspace, plan));
        }
    }
}

void exportRows(const StudyArguments& given, const StudyShelf& shelf, const StudyPlan& plan) {
    const std::string format = !given.format.empty() ? given.format : given.json ? "json" : tableFormatOf(given.output);
    std::string text;
    if (given.against.empty()) {
        text = exportTables(shelf.store(), plan, format);
    } else {
        const TextTable table = pairedDifferences(plan, readResults(shelf.store(), plan), given.against);
        if (table.rows.empty() || format == "json" || format == "plotted") {
            throw UsageError("--against takes the label of a series that shares a measured metric with another, and "
                             "writes csv, markdown or latex");
        }
        text = format == "csv" ? toCsv(table) : format == "latex" ? toLatex(table) : toMarkdown(table);
    }
    given.output.empty() ? print(text) : writeFileAtomically(given.output, text);
}

void runAction(const StudyArguments& given, const Task& task) {
    given.effort.apply();
    const Workspace workspace(given.workspace);
    const Study study = findStudy(given, workspace.studies(), task);
    const StudyPlan& plan = study.plan;
    if (given.action == "plan") {
        showPlan(given, workspace, study, task);
    } else if (given.action == "run") {
        launch(given, workspace, plan, task);
    } else if (given.action == "export") {
        exportRows(given, workspace.studies(), plan);
    } else if (given.action == "survey") {
        print(concat("Runs with a survey: ", surveyStudy(workspace, plan, given.effort.device, task), "\n"));
    } else if (given.action == "cancel") {
        stopDetachedWork(workspace, StudyShelf::idOf(plan.name));
        cancelOnSlurm(workspace, plan.name);
    } else if (given.action == "stage") {
        if (runStage(workspace.studies().runner(given.effort.device), plan, plan.stage(given.stage), task) !=
            StageOutcome::Done) {
            throw Error("the stage is not done: it failed, it runs elsewhere, or a stage that it needs is not done");
        }
    } else {
        const StudyReport report = reportOf(workspace, plan);
        printStages(report, {}, given.json,
                    {{"name", plan.name},
                     {"finished", report.isFinished()},
                     {"worker", workspace.hasWorker(StudyShelf::idOf(plan.name))},
                     {"findings", report.findings}});
        given.json ? void() : printResults(report);
    }
}

void addGroup(Command& command, const std::string& group, std::vector<Option> options) {
    for (Option& option : options) {
        option.group = group;
        command.options.push_back(std::move(option));
    }
}

} // namespace

Command studyCommand() {
    const auto given = std::make_shared<StudyArguments>();
    std::string example = "run diagnose --data games.jsonl --workspace lab\n\nPresets:";
    for (const Preset& preset : presets()) {
        example += concat("\n  ", std::left, std::setw(22), preset.name, preset.title);
    }
    Command command{
        "study",
        "Plan, run, follow and export many runs as one experiment",
        example,
        {required(choice("ACTION", {"plan", "run", "status", "export", "survey", "cancel", "stage"}, given->action,
                         "run resumes, and retries what failed; survey stores its models' answers for the window; "
                         "stage runs the one that --stage names")),
         required(
             text("STUDY", "STUDY", given->target, "A spec file, a preset, or the name of a study in the workspace")),
         required(
             text("--workspace", "DIR", given->workspace, "The folder that holds the stages; the window opens it")),
         toggle("--json", given->json, "Print JSON; export prints CSV otherwise"),
         text("-o,--output", "FILE", given->output, "Where export writes"),
         choice("--format", tableFormats(), given->format, "Of export; by default the file's extension tells"),
         text("--against", "SERIES", given->against, "Export each other series' paired difference from this one"),
         toggle("--no-trial", given->skipsTrial, "Plan without timing a trial"),
         text("--stage", "KEY", given->stage, "As plan and status print it")},
        [given](const Task& task) { runAction(*given, task); }};
    addReadOptions(command, given->reading);
    addGroup(command, "The study (these override a spec)",
             {text("--data,--corpus,--train", "PATH", given->data, "The transcripts, with their splits or to be split"),
              text("--dev", "PATH", given->dev, "Transcripts that select the weights"),
              text("--test", "PATH", given->test, "Transcripts to report on"),
              choice("--scale", scaleNames(), given->scale, "Of a preset; laptop by default"),
              text("--model", "MODEL", given->model, "By default tiny, and BART-base at the paper's scale"),
              number("--replicates", given->replicates, 1, 100, "Seeds"),
              choice("--keep", keepNames(), given->keep, "Whose weights stay on the disk"),
              text("--name", "NAME", given->name, "By default the preset's or the file's")});
    addGroup(command, "Running",
             {choice("--on", {"local", "background", "slurm"}, given->on,
                     "local by default; plan --on slurm prints the scripts"),
              text("--device", "NAME", given->effort.device, "auto, the default, takes every GPU"),
              threadsOption(given->effort.threads), given->effort.jobsOption()});
    addGroup(
        command, "Slurm, for each stage",
        {text("--partition", "NAME", given->slurm.partition, "The cluster's default otherwise, as for those below"),
         text("--account", "NAME", given->slurm.account, "To charge"),
         number("--gpus", given->slurm.gpus, 0, 16, "None by default; a stage uses one"),
         number("--cpus", given->slurm.cpus, 1, 1024, "Cores"),
         text("--memory", "SIZE", given->slurm.memory, "Such as 16G"),
         text("--time", "TIME", given->slurm.time, "Such as 4:00:00; a stage that needs longer requeues itself"),
         toggle("--wait", given->waits, "Stay until the jobs have ended")});
    return command;
}

} // namespace statelens::cli
