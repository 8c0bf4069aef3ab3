#include "runners/workspace_jobs.h"

#include "analysis/survey.h"
#include "answers/make_run.h"
#include "corpus/splits.h"
#include "evaluation/evaluate.h"
#include "evaluation/evaluation_file.h"
#include "formats/formats.h"
#include "hub/model_hub.h"
#include "runners/runner.h"
#include "runners/slurm/slurm_jobs.h"
#include "runners/study_lanes.h"

namespace statelens {
namespace {

/// A run on a host holds no lock here, so its record alone would read as stopped.
void addStatus(RunEntry& run, const Elsewhere& elsewhere, const StageStatus& status) {
    run.elsewhere = elsewhere;
    run.status = status;
    if (run.record && status.state == StageState::Running && run.record->status == RunStatus::Stopped) {
        run.record->status = RunStatus::Running;
        run.record->message.clear();
    }
}

/// Nothing for work that has only run in the process that asked for it.
std::optional<std::pair<Elsewhere, WorkStatus>> statusElsewhere(const Work& work) {
    const std::optional<Launch> launch = storedLaunch(work);
    if (!launch) {
        return std::nullopt;
    }
    WorkStatus status = knownStatus(work);
    const Elsewhere elsewhere{describePlace(*launch), status.isActive, status.doubt, launch->isOfAnotherAccount()};
    return std::pair(elsewhere, std::move(status));
}

void addStatuses(StudyEntry& study, Catalogue& catalogue, const Workspace& workspace) {
    const auto known = statusElsewhere({workspace, study.report.plan});
    if (!known) {
        return;
    }
    study.elsewhere = known->first;
    study.report.stages = known->second.items;
    for (std::size_t index = 0; index < study.report.stages.size(); ++index) {
        const std::string id = workspace.stageRunId(study.report.plan.stages[index].key);
        if (const auto run = std::ranges::find(catalogue.runs, id, &RunEntry::id); run != catalogue.runs.end()) {
            addStatus(*run, study.elsewhere, study.report.stages[index]);
        }
    }
}

} // namespace

Job trainingJob(const Workspace& workspace, const std::string& runId, const std::string& title, std::string lane) {
    return {runId, title, std::move(lane),
            [workspace, runId](const Task& task) {
                const Work work = Work::withId(workspace, runId);
                try {
                    makeRun(work.request(), locateWholeModel, task);
                } catch (const Error& failure) {
                    // A run can fail before it has a record, and would then reopen as if it had never started.
                    work.recordFailure(work.items().front().key, failure.what());
                    throw;
                }
            },
            true};
}

std::vector<Job> studyJobs(const Workspace& workspace, const std::string& name, const std::vector<std::string>& devices,
                           std::int64_t stagesAtOnce) {
    std::vector<Job> jobs;
    for (const std::string& device : devices) {
        const auto work = [workspace, name, device, stagesAtOnce](const Task& task) {
            const Work study = Work::withId(workspace, StudyShelf::idOf(name));
            forgetEndedSlurmJobs(study, task);
            fetchNeededWeights(study, task);
            workInLanes(study, {{device}, stagesAtOnce, threadsForEachOf(stagesAtOnce)}, task);
        };
        jobs.push_back({StudyShelf::idOf(name) + (jobs.empty() ? "" : helperMark + device), name,
                        findDevice(device).name, work, true});
    }
    return jobs;
}

Catalogue liveCatalogue(const Workspace& workspace) {
    Catalogue catalogue = workspace.catalogue();
    const auto attempt = [&](const std::function<void()>& read) {
        try {
            read();
        } catch (const Error& failure) {
            catalogue.problems.emplace_back(failure.what());
        }
    };
    for (StudyEntry& study : catalogue.studies) {
        attempt([&] { addStatuses(study, catalogue, workspace); });
    }
    for (RunEntry& run : catalogue.runs) {
        attempt([&] {
            if (!run.study.empty()) {
                return;
            }
            const Work work = Work::withId(workspace, run.id);
            if (const auto known = statusElsewhere(work)) {
                addStatus(run, known->first, known->second.items.front());
            } else if (!run.record && work.statuses().front().state == StageState::Failed) {
                run.status = work.statuses().front();
            }
        });
    }
    return catalogue;
}

Job submissionJob(const Workspace& workspace, const std::string& id, const std::string& title, const Launch& launch) {
    return {
        submissionJobId(id), concat("Starting ", title, " ", describePlace(launch)), "submission " + launch.host.name,
        [workspace, id, launch](const Task& task) { makeRunner(launch)->submit(Work::withId(workspace, id), task); }};
}

Job cancellationJob(const Workspace& workspace, const std::string& id, const std::string& title) {
    return {"cancellations/" + id, "Stopping " + title, "cancellation", [workspace, id](const Task& task) {
                const Work work = Work::withId(workspace, id);
                runnerOf(work)->cancel(work, task);
            }};
}

Job fetchingJob(const std::string& id, const std::string& title, std::vector<RunFolder> runs) {
    return {fetchingJobId(id), "Fetching the weights of " + title, "fetching",
            [runs = std::move(runs)](const Task& task) { fetchWeights(runs, task); }};
}

Job evaluationJob(const RunEntry& run, const CorpusEntry& corpus, bool isLoose) {
    return {evaluationJobId(run.id, corpus.id), "Evaluating " + run.name, "evaluation",
            [folder = run.folder, corpus, isLoose](const Task& task) {
                const auto predictor =
                    openPredictor(folder, {.matching = isLoose ? std::optional(Matching::Loose) : std::nullopt}, task);
                const RunRecord& record = predictor->record();
                Corpus data = readCorpus(corpus.file, task);
                addWarnings(data.warnings, corpus.warnings);
                const bool wasHeldOut = hasSeenItsData(record) && corpus.file == record.train.path &&
                                        corpus.file == record.dev.path && splitSizes(data).size() == 1;
                data = selectEvaluationSplit(std::move(data), wasHeldOut ? heldOutSplit : "", record, task);
                writeEvaluation(Workspace::evaluationFile(folder, record, corpus.id, isLoose),
                                evaluate(*predictor, data, {}, task));
            }};
}

Job surveyJob(const RunEntry& run, const std::string& corpusId, std::shared_ptr<const Corpus> corpus,
              const std::string& split) {
    const std::filesystem::path file = Workspace::surveyFile(run, corpusId, split);
    return {file.string(), "Surveying " + run.name, "evaluation",
            [file, folder = run.folder, corpus = std::move(corpus), split](const Task& task) {
                writeSurvey(file, surveyRun(*openPredictor(folder, {}, task), *corpus, split, task), *corpus);
            }};
}

std::size_t surveyStudy(const Workspace& workspace, const StudyPlan& plan, const std::string& device,
                        const Task& task) {
    fetchWeights(workspace.studies().store().runs(plan), task);
    const Catalogue catalogue = workspace.catalogue();
    const Corpus corpus = workspace.studies().store().readData(plan.data.test, task);
    std::size_t surveyed = 0;
    for (const StagePlan& stage : plan.stages) {
        const RunEntry* run = catalogue.run(workspace.stageRunId(stage.key));
        if (run == nullptr || !run->canAnswer() || !run->hasStatus(RunStatus::Finished)) {
            continue;
        }
        if (const auto file = Workspace::surveyFile(*run, Workspace::testCorpusId(plan), "");
            !std::filesystem::exists(file)) {
            writeSurvey(file, surveyRun(*openPredictor(run->folder, {.device = device}, task), corpus, "", task),
                        corpus);
        }
        ++surveyed;
    }
    return surveyed;
}

Job textWorldJob(const Workspace& workspace, const RecordingOptions& options, bool installs,
                 std::shared_ptr<std::string> corpusId) {
    return {textWorldJobId, "Making TextWorld games", "recording",
            [workspace, options, installs, corpusId = std::move(corpusId)](const Task& task) {
                if (installs) {
                    installTextWorld(task);
                }
                Corpus corpus = recordTextWorld(options, task);
                drawSplits(corpus, 0, true);
                *corpusId = workspace.addCorpus(corpus, concat("TextWorld, seed ", options.seed), {}).id;
            }};
}

std::string evaluationJobId(const std::string& runId, const std::string& corpusId) {
    return concat("evaluations/", runId, "/", corpusId);
}

} // namespace statelens
