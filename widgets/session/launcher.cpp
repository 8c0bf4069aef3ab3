#include "widgets/session/launcher.h"

#include "answers/served/server.h"
#include "runners/detached.h"
#include "runners/runner.h"
#include "runners/study_lanes.h"
#include "studies/quick_tour.h"
#include "support/hash.h"
#include "widgets/session/session.h"

#include <QSysInfo>

#include <unistd.h>

namespace statelens {
namespace {

/// The study's training and dev data as one corpus with those splits.
Corpus trainingDataOf(const StageStore& store, const StudyPlan& plan, const Task& task) {
    Corpus corpus{"native"};
    for (const auto& [split, hash] : {std::pair("train", plan.data.train), {"dev", plan.data.dev}}) {
        Corpus part = store.readData(hash, task);
        for (Transcript& transcript : part.transcripts) {
            transcript.split = split;
            corpus.transcripts.push_back(std::move(transcript));
        }
    }
    return corpus;
}

} // namespace

Launcher::Launcher(Session& session, double tourScale) : session_(session), tourScale_(tourScale) {
    connect(&session.jobs(), &JobBoard::ended, this, &Launcher::noteEnd);
    connect(&session.store(), &WorkspaceStore::opened, this, &Launcher::resumeJobs);
}

void Launcher::resumeJobs() {
    // Someone else's workspace must start nothing by being opened.
    const std::string owner =
        sha256(concat(QSysInfo::machineUniqueId().toStdString(), QSysInfo::machineHostName().toStdString(), getuid(),
                      session_.workspace().folder()));
    if (std::exchange(session_.windowState().owner, owner) != owner && !session_.windowState().activeJobs.empty()) {
        emit session_.problem(
            "This workspace was last open elsewhere, so its unfinished jobs wait until you resume them.");
        return;
    }
    for (const std::string& jobId : session_.windowState().activeJobs) {
        // A submission that the closing window cut short is made again.
        const std::string id =
            jobId.starts_with(submissionJobId("")) ? jobId.substr(submissionJobId("").size()) : jobId;
        const StudyEntry* study = session_.catalogue().study(StudyShelf::nameOf(id));
        const RunEntry* run = session_.catalogue().run(id);
        const auto isIdle = [](const auto& entry) {
            return !entry.hasWorker && !entry.elsewhere.isActive && !entry.elsewhere.isOfAnotherAccount;
        };
        if ((study != nullptr && isIdle(*study) && !study->report.isFinished()) ||
            (run != nullptr && isIdle(*run) && !run->hasStatus(RunStatus::Running))) {
            startWork(id);
        }
    }
}

void Launcher::startRun(const RunPlan& plan, const Launch& launch) {
    session_.store().create([plan](const Workspace& workspace, const Task&) { return workspace.planRun(plan); },
                            [this, launch, trains = methodNamed(plan.settings.method).trains()](const std::string& id) {
                                session_.selection().selectRun(id);
                                if (!trains) {
                                    afterJobs_[id] = [this, id, page = session_.windowState().page] {
                                        showNewRun(id, page);
                                    };
                                }
                                startWork(id, launch);
                            });
}

void Launcher::showNewRun(const std::string& id, const std::string& pageAtStart) {
    const RunEntry* made = session_.catalogue().run(id);
    // Someone who has gone on to other work is not taken away from it.
    if (made == nullptr || !made->canAnswer() || session_.windowState().page != pageAtStart) {
        return;
    }
    std::vector<std::string> ids = made->devCorpus == session_.selection().corpusId()
                                       ? session_.selection().shownRunIds()
                                       : std::vector<std::string>();
    std::erase(ids, id);
    ids.push_back(id);
    session_.inspectRuns(ids, made->record->abilities.states ? Page::States : Page::Generations, "", 0,
                         std::string(made->devCorpus), "");
}

void Launcher::offerTraining() {
    emit session_.planWanted(
        {.trainCorpus = session_.selection().corpusId(), .settings = defaultSettings("multitask", tinyModel)});
}

void Launcher::offerPrompting() {
    emit session_.planWanted(
        {.trainCorpus = session_.selection().corpusId(), .settings = defaultSettings("prompt", usualPromptedModel)});
}

void Launcher::importAnswers(const QString& path) {
    const CorpusEntry* corpus = session_.catalogue().corpus(session_.selection().corpusId());
    if (corpus == nullptr || corpus->fingerprint.empty()) {
        emit session_.problem("Open the transcripts that the answers are about first, and select them.");
        return;
    }
    startRun({.trainCorpus = corpus->id,
              .devCorpus = corpus->id,
              .settings = defaultSettings("imported", path.toStdString())});
}

void Launcher::startStudy(StudySource source, const Launch& launch) {
    session_.store().create(
        [source = std::move(source)](const Workspace& workspace, const Task& task) {
            const auto [spec, data] = source(task);
            return workspace.studies().add(spec, data, task).name;
        },
        [this, launch](const std::string& name) {
            session_.selection().selectStudy(name);
            emit session_.resultWanted(Page::Results);
            startWork(StudyShelf::idOf(name), launch);
        });
}

void Launcher::startWork(const std::string& id, const std::optional<Launch>& chosen) {
    session_.store().disk().ask(
        [workspace = session_.workspace(), id, chosen](const Task& task) {
            if (const std::string study = StudyShelf::nameOf(id); !study.empty()) {
                workspace.studies().update(study);
            }
            const Work work = Work::withId(workspace, id);
            Launch launch = chosen ? *chosen : storedLaunch(work).value_or(Launch());
            requireNotElsewhere(work, launch, task);
            // It is stored before its job has a turn, so that it is never resumed in another place than the chosen one.
            storeLaunch(work, launch);
            if (launch.place == Launch::Place::Here) {
                work.clearFailures();
            }
            return std::pair(std::move(launch), work.hasWorker());
        },
        [this, id](const std::pair<Launch, bool>& prepared) {
            const auto& [launch, hasWorker] = prepared;
            if (launch.place != Launch::Place::Here) {
                session_.jobs().submit(submissionJob(session_.workspace(), id, titleOf(id), launch));
            } else if (!hasWorker) {
                queueHere(id, launch);
            }
            session_.store().reread();
        });
}

void Launcher::queueHere(const std::string& id, const Launch& launch) {
    if (const RunEntry* run = session_.catalogue().run(id)) {
        session_.jobs().submit(trainingJob(session_.workspace(), id, run->name, laneOf(run->settings.device)));
        return;
    }
    try {
        for (Job& job :
             studyJobs(session_.workspace(), StudyShelf::nameOf(id), devicesFor(launch.device), launch.jobs)) {
            session_.jobs().submit(std::move(job));
        }
    } catch (const Error& failure) {
        emit session_.problem(failure.what());
    }
}

std::string Launcher::titleOf(const std::string& id) const {
    const RunEntry* run = session_.catalogue().run(id);
    return run != nullptr ? run->name : StudyShelf::nameOf(id);
}

std::string Launcher::laneOf(const std::string& device) const {
    if (device == "auto" || device == "cuda") {
        return session_.store().devices().size() > 1 ? session_.store().devices()[1].name : "cpu";
    }
    return device;
}

void Launcher::startTour() {
    // An unfinished tour is resumed; after a finished one comes another replicate.
    QuickTourOptions options{.scale = tourScale_};
    for (const StudyEntry* tour = nullptr;
         (tour = session_.catalogue().study(quickTourSpec(options).name)) != nullptr && tour->report.isFinished();) {
        ++options.seed;
    }
    startStudy([options](const Task&) { return std::pair(quickTourSpec(options), quickTourData(options)); },
               {.jobs = jobsForTinyModels(laneOf("auto"))});
}

void Launcher::stopWork(const std::string& id) {
    session_.jobs().stop(id);
    session_.jobs().stop(submissionJobId(id));
    const RunEntry* run = session_.catalogue().run(id);
    const StudyEntry* study = session_.catalogue().study(StudyShelf::nameOf(id));
    if ((run != nullptr && (run->hasWorker || run->elsewhere.isActive)) ||
        (study != nullptr && (study->hasWorker || study->elsewhere.isActive))) {
        session_.jobs().submit(cancellationJob(session_.workspace(), id, titleOf(id)));
    }
}

void Launcher::fetchWeights(const std::string& runId, std::function<void()> then) {
    afterJobs_[fetchingJobId(runId)] = std::move(then);
    session_.jobs().submit(fetchingJob(runId, titleOf(runId), {session_.catalogue().run(runId)->folder}));
}

void Launcher::noteEnd(const JobStatus& job) {
    if (job.state == JobState::Failed) {
        emit session_.problem(QString::fromStdString(job.title + ": " + job.error));
    }
    auto waiting = afterJobs_.extract(job.id);
    if (waiting && waiting.mapped() && job.state == JobState::Finished) {
        // What waits for the job needs a catalogue that shows its work.
        session_.store().change([](const Workspace&) {}, std::move(waiting.mapped()));
    } else {
        session_.store().reread();
    }
}

std::vector<std::string> Launcher::resumableJobs() const {
    std::vector<std::string> ids;
    for (const JobStatus& job : session_.jobs().statuses()) {
        if (job.isActive() && job.isResumable && !contains(job.id, helperMark)) {
            ids.push_back(job.id);
        }
    }
    return ids;
}

void Launcher::offerCopy(const RunEntry& run) {
    const StudyEntry* study = session_.catalogue().study(run.study);
    if (study == nullptr) {
        emit session_.planWanted(
            {"", run.trainCorpus, run.devCorpus == run.trainCorpus ? "" : run.devCorpus, run.settings});
        return;
    }
    // A stage's record has the path that its parent had on the machine that trained it, so the plan is asked instead.
    const StudyPlan& plan = study->report.plan;
    const Workspace& workspace = session_.workspace();
    const auto idOf = [&](const StagePlan& stage) { return workspace.stageRunId(stage.key); };
    const StagePlan& stage = *std::ranges::find(plan.stages, run.id, idOf);
    TrainingSettings settings = run.settings;
    settings.model = stage.settings.model;
    bool lacksParent = false;
    if (!stage.parent.empty()) {
        const RunEntry* parent = session_.catalogue().run(workspace.stageRunId(stage.parent));
        lacksParent = parent == nullptr || !parent->modelSaved;
        settings.model = lacksParent ? settings.model : parent->folder.path().string();
    }
    session_.store().create(
        [plan](const Workspace& changed, const Task& task) {
            const Corpus corpus = trainingDataOf(changed.studies().store(), plan, task);
            return changed.addCorpus(corpus, plan.name + ", training data", {}).id;
        },
        [this, settings, lacksParent](const std::string& corpus) {
            emit session_.planWanted({.trainCorpus = corpus, .settings = settings});
            if (lacksParent) {
                emit session_.problem(QString::fromStdString(
                    concat("The study did not keep the weights that this run started from, so the copy starts from ",
                           settings.model, ".")));
            }
        });
}

void Launcher::agreeToServers(std::vector<AwaitedAgreement> agreed) {
    session_.store().change([agreed = std::move(agreed)](const Workspace&) {
        for (const AwaitedAgreement& one : agreed) {
            agreeToServer(one.run, one.settings);
        }
    });
}

void Launcher::renameRun(const std::string& id, const std::string& name) {
    session_.store().change([id, name](const Workspace& workspace) { workspace.renameRun(id, name); });
}

void Launcher::removeRun(const std::string& id) {
    session_.store().change([id](const Workspace& workspace) { workspace.removeRun(id); },
                            [this, id] { session_.jobs().forget(id); });
}

void Launcher::removeStudy(const std::string& name) {
    session_.store().change([name](const Workspace& workspace) { workspace.removeStudy(name); },
                            [this, name] { session_.jobs().forget(StudyShelf::idOf(name)); });
}

} // namespace statelens
