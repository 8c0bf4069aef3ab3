#include "console.h"
#include "hub/model_hub.h"
#include "inputs.h"
#include "launching.h"
#include "runners/slurm/slurm_jobs.h"
#include "runners/workspace_jobs.h"
#include "studies/presets.h"
#include "studies/study_estimate.h"
#include "studies/study_request.h"
#include "studies/study_tables.h"
#include "support/files.h"

#include <iomanip>
#include <set>

namespace statelens::cli {
namespace {

struct StudyArguments : StudyRequest {
    std::string action;
    std::string workspace;
    LaunchChoice launch;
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
    std::int64_t testExamples = 0;
};

Study findStudy(const StudyArguments& given, const StudyShelf& shelf, const Task& task) {
    const bool isFile = given.action != "stage" && given.isFile();
    const std::string name = !given.name.empty() ? given.name
                             : isFile            ? readStudySpec(given.target).name
                                                 : given.target;
    const bool isLaunching = given.action == "plan" || given.action == "run";
    const bool hasOptions = !given.data.empty() || !given.dev.empty() || !given.test.empty() || !given.scale.empty() ||
                            !given.model.empty() || !given.keep.empty() || given.replicates > 0 || given.loraRank > 0;
    if (shelf.has(name) && !isLaunching) {
        if (hasOptions) {
            task.notice(
                "warning: Only plan and run take options that change a study. This is about the study as it was "
                "last run.");
        }
        return {shelf.read(name)};
    }
    if (shelf.has(name) && !isFile && !hasOptions) {
        return {given.action == "run" ? shelf.update(name) : shelf.updated(name)};
    }
    auto [spec, data] = resolveStudy(given, task);
    StudyPlan plan = given.action == "run" ? shelf.add(spec, data, task) : shelf.plan(spec, data, task);
    return {std::move(plan), std::move(data), spec.testExamples};
}

/// Each is stored on its own, under a key that holds the test data and the judge.
Json measurementsOf(const StageStore& store, const StudyPlan& plan, const StagePlan& stage) {
    Json measurements = Json::array();
    for (const std::string& metric : stage.metrics) {
        const auto stored = store.storedMetric(plan, stage.key, metric);
        measurements.push_back({{"metric", metric},
                                {"key", stored.value_or(store.metric(plan, stage.key, metric)).stem().string()},
                                {"state", stored ? "done" : "waiting"}});
    }
    return measurements;
}

void printStages(const StageStore& store, const StudyReport& report, const std::vector<StageEstimate>& estimates,
                 bool asJson, Json json) {
    json["warnings"] = toJson(report.warnings);
    for (std::size_t index = 0; index < report.stages.size(); ++index) {
        const StagePlan& stage = report.plan.stages[index];
        const StageStatus& status = report.stages[index];
        const StageEstimate estimate = estimates.empty() ? StageEstimate() : estimates[index];
        const bool isTrained = store.run(stage.key).isFinished();
        const bool isOnlyMeasured =
            status.state == StageState::Waiting && isTrained && store.run(stage.key).answersSaved();
        Json& entry = json["stages"].emplace_back(Json{{"key", stage.key},
                                                       {"name", stage.name},
                                                       {"needs", stage.needs()},
                                                       {"state", nameOf(status.state)},
                                                       {"message", status.message},
                                                       {"trained", isTrained},
                                                       {"measurements", measurementsOf(store, report.plan, stage)}});
        if (!estimates.empty()) {
            entry.update({{"seconds", estimate.seconds}, {"bytes", estimate.bytes}});
        }
        if (!asJson) {
            print(printable(concat(stage.key, "  ", std::left, std::setw(9), nameOf(status.state), stage.name,
                                   status.message.empty() ? "" : ": " + status.message,
                                   isOnlyMeasured ? " (trained; only to be measured)" : "",
                                   estimate.seconds > 0 ? concat(" (", formatDuration(estimate.seconds), ", ",
                                                                 formatBytes(estimate.bytes), ")")
                                                        : "",
                                   "\n")));
        }
    }
    print(asJson ? toJsonLine(json) : "");
}

void showPlan(const StudyArguments& given, const Work& work, const Study& study, const Task& task) {
    const Launch launch = given.launch.resolve(std::nullopt);
    announce(study.plan.warnings, task);
    if (launch.place == Launch::Place::Slurm) {
        print(previewSlurm(work, launch));
        return;
    }
    const StudyShelf shelf = work.workspace().studies();
    const StudyReport report = reportOf(work, knownStatus(work));
    // A trial here would say nothing of a host's speed.
    const auto estimates = given.skipsTrial || launch.place == Launch::Place::Ssh
                               ? std::vector<StageEstimate>()
                               : estimateStages(study.plan, study.data ? *study.data : shelf.readData(study.plan),
                                                shelf.store(), launch.device, locateWholeModel, task);
    printStages(shelf.store(), report, estimates, given.json, {{"name", study.plan.name}});
    print(given.json ? "" : describeCost(report.stages, estimates) + "\n");
}

void showStatus(const StudyArguments& given, const Work& work, const WorkStatus& status) {
    const StudyReport report = reportOf(work, status);
    Json json{{"name", work.plan().name},
              {"finished", report.isFinished()},
              {"findings", report.findings},
              {"questions", toJson(report.questions)}};
    json.update(whereaboutsOf(work, status));
    printStages(work.workspace().studies().store(), report, {}, given.json, json);
    if (!given.json) {
        printResults(report);
    }
}

void runOneStage(const StudyArguments& given, const Work& work, const Task& task) {
    const StageRunner runner = work.workspace().studies().runner(given.launch.given.device);
    const StagePlan& stage = work.plan().stage(given.stage);
    if (given.launch.waits) {
        awaitNeededStages(runner.store, work.plan(), stage, task);
    }
    if (runStage(runner, work.plan(), stage, task) != StageOutcome::Done) {
        throw Error("the stage is not done: it failed, it runs elsewhere, or a stage that it needs is not done");
    }
}

void fetchStages(const StudyArguments& given, const Work& work, const Task& task) {
    const StageStore store = work.workspace().studies().store();
    const std::vector<RunFolder> runs =
        given.stage.empty() ? store.runs(work.plan()) : std::vector{store.run(work.plan().stage(given.stage).key)};
    fetchWeights(runs, task);
    const auto count = std::ranges::count_if(runs, [](const RunFolder& run) { return run.modelSaved().has_value(); });
    print(concat("Runs with their weights here: ", count, "\n"));
}

void exportRows(const StudyArguments& given, const StageStore& store, const StudyPlan& stored, const Task& task) {
    const std::string format = !given.format.empty() ? given.format : given.json ? "json" : tableFormatOf(given.output);
    const StudyPlan plan = store.withCheckedData(stored);
    announce(readStudyReport(store, plan).warnings, task);
    std::string text;
    if (given.against.empty()) {
        text = exportTables(store, plan, format);
    } else {
        const TextTable table = pairedDifferences(plan, readResults(store, plan), given.against);
        if (table.rows.empty() || format == "json" || format == "plotted") {
            std::set<std::string> labels;
            for (const ResultPoint& point : pointsOf(plan, {})) {
                labels.insert(point.series);
            }
            throw UsageError(concat("--against takes the label of a series that shares a measured metric with another, "
                                    "and writes csv, tsv, markdown, latex or html; the series are ",
                                    join({labels.begin(), labels.end()}, "; ")));
        }
        text = tableIn(format, table);
    }
    given.output.empty() ? print(text) : writeFileAtomically(given.output, text);
}

void runAction(const StudyArguments& given, const Task& task) {
    given.launch.applyEffort();
    const Workspace workspace(given.workspace);
    const Study study = findStudy(given, workspace.studies(), task);
    const Work work(workspace, study.plan);
    const bool mayAskServers = given.action == "plan" || given.action == "run" || given.action == "allow";
    if (mayAskServers && std::ranges::any_of(work.settings(), isServerAddress, &TrainingSettings::model)) {
        task.notice(describeServers(study.plan, study.data
                                                    ? limitedTo(study.data->test, study.testExamples)
                                                    : workspace.studies().store().readData(study.plan.data.test)));
    }
    if (given.action == "allow") {
        workspace.studies().allowServers(study.plan);
    } else if (given.action == "plan") {
        showPlan(given, work, study, task);
    } else if (given.action == "run") {
        announce(study.plan.warnings, task);
        if (launchWork(work, given.launch, task)) {
            printResults(reportOf(work, knownStatus(work)));
        }
    } else if (given.action == "cancel") {
        runnerOf(work)->cancel(work, task);
    } else if (given.action == "stage") {
        runOneStage(given, work, task);
    } else if (given.action == "status") {
        showStatus(given, work, currentStatus(work, task));
    } else {
        // The others want the results that a host has by now.
        if (storedLaunch(work).value_or(Launch()).place == Launch::Place::Ssh) {
            currentStatus(work, task);
        }
        if (given.action == "export") {
            exportRows(given, workspace.studies().store(), study.plan, task);
        } else if (given.action == "survey") {
            print(concat("Runs with a survey: ", surveyStudy(workspace, study.plan, given.launch.given.device, task),
                         "\n"));
        } else {
            fetchStages(given, work, task);
        }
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
        {required(choice("ACTION", {"plan", "run", "status", "export", "survey", "fetch", "cancel", "stage", "allow"},
                         given->action,
                         "run resumes, and retries what failed; survey stores its models' answers for the window; "
                         "fetch brings weights from a host; stage runs the one that --stage names; allow lets a study "
                         "from someone else ask its servers")),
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
              text("--model", "MODEL", given->model,
                   "By default tiny; Pythia-70M at the scale pretrained, and BART-base at paper"),
              number("--replicates", given->replicates, 1, 100, "Seeds"),
              number("--lora-rank", given->loraRank, 1, 1024, "Train adapters of this rank, and not the weights"),
              choice("--keep", keepNames(), given->keep, "Whose weights stay on the disk"),
              text("--name", "NAME", given->name, "By default the preset's or the file's")});
    addGroup(command, "Running",
             {text("--device", "NAME", given->launch.given.device, "auto, the default, takes every GPU"),
              threadsOption(given->launch.given.threads), given->launch.jobsOption()});
    given->launch.addPlaceOptions(command);
    return command;
}

} // namespace statelens::cli
