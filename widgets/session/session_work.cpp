// The part of Session that starts, resumes and stops runs and studies.

#include "answers/served/server.h"
#include "runners/detached.h"
#include "runners/runner.h"
#include "studies/quick_tour.h"
#include "widgets/session/session.h"

namespace statelens {

void Session::selectStudy(const std::string& name) {
    state_.selection.study = name;
    emit selectionChanged();
}

void Session::startRun(const RunPlan& plan, const Launch& launch) {
    change([plan](const Workspace& workspace, const Task&) { return workspace.planRun(plan); },
           [this, launch, trains = methodNamed(plan.settings.method).trains()](const std::string& id) {
               selectRun(id);
               if (!trains) {
                   afterJobs_[id] = [this, id, page = state_.page] { showNewRun(id, page); };
               }
               startWork(id, launch);
           });
}

void Session::showNewRun(const std::string& id, const std::string& pageAtStart) {
    const RunEntry* made = catalogue_.run(id);
    // Someone who has gone on to other work is not taken away from it.
    if (made == nullptr || !made->canAnswer() || state_.page != pageAtStart) {
        return;
    }
    std::vector<std::string> ids =
        made->devCorpus == selection().corpus ? selection().shownRuns : std::vector<std::string>();
    std::erase(ids, id);
    ids.push_back(id);
    inspectRuns(ids, made->record->abilities.states ? Page::States : Page::Generations, "", 0,
                std::string(made->devCorpus), "");
}

void Session::offerPrompting() {
    emit planWanted({.trainCorpus = selection().corpus, .settings = defaultSettings("prompt", usualPromptedModel)});
}

void Session::importAnswers(const QString& path) {
    const CorpusEntry* corpus = catalogue_.corpus(selection().corpus);
    if (corpus == nullptr || corpus->fingerprint.empty()) {
        emit problem("Open the transcripts that the answers are about first, and select them.");
        return;
    }
    startRun({.trainCorpus = corpus->id,
              .devCorpus = corpus->id,
              .settings = defaultSettings("imported", path.toStdString())});
}

void Session::agreeToServers(std::vector<AwaitedAgreement> agreed) {
    change(
        [agreed = std::move(agreed)](const Workspace&, const Task&) {
            for (const AwaitedAgreement& one : agreed) {
                agreeToServer(one.run, one.settings);
            }
            return "";
        },
        [](const std::string&) {});
}

void Session::startStudy(StudySource source, const Launch& launch) {
    change(
        [source = std::move(source)](const Workspace& workspace, const Task& task) {
            const auto [spec, data] = source(task);
            return workspace.studies().add(spec, data, task).name;
        },
        [this, launch](const std::string& name) {
            selectStudy(name);
            emit resultWanted(Page::Results);
            startWork(StudyShelf::idOf(name), launch);
        });
}

void Session::startWork(const std::string& id, const std::optional<Launch>& chosen) {
    disk_.ask(
        [workspace = workspace_, id, chosen](const Task& task) {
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
                jobs_.submit(submissionJob(workspace_, id, titleOf(id), launch));
            } else if (!hasWorker) {
                queueHere(id, launch.device);
            }
            scan(true);
        });
}

void Session::queueHere(const std::string& id, const std::string& device) {
    if (const RunEntry* run = catalogue_.run(id)) {
        jobs_.submit(trainingJob(workspace_, id, run->name, laneOf(run->settings.device)));
        return;
    }
    try {
        for (Job& job : studyJobs(workspace_, StudyShelf::nameOf(id), devicesFor(device))) {
            jobs_.submit(std::move(job));
        }
    } catch (const Error& failure) {
        emit problem(failure.what());
    }
}

std::string Session::titleOf(const std::string& id) const {
    const RunEntry* run = catalogue_.run(id);
    return run != nullptr ? run->name : StudyShelf::nameOf(id);
}

std::string Session::laneOf(const std::string& device) const {
    if (device == "auto" || device == "cuda") {
        return devices_.size() > 1 ? devices_[1].name : "cpu";
    }
    return device;
}

void Session::removeStudy(const std::string& name) {
    change([name](const Workspace& workspace, const Task&) { return workspace.removeStudy(name), name; },
           [this](const std::string& removed) { jobs_.forget(StudyShelf::idOf(removed)); });
}

void Session::startTour() {
    // An unfinished tour is resumed; after a finished one comes another replicate.
    QuickTourOptions options{.scale = tourScale_};
    for (const StudyEntry* tour = nullptr;
         (tour = catalogue_.study(quickTourSpec(options).name)) != nullptr && tour->report.isFinished();) {
        ++options.seed;
    }
    startStudy([options](const Task&) { return std::pair(quickTourSpec(options), quickTourData(options)); }, {});
}

void Session::stopWork(const std::string& id) {
    jobs_.stop(id);
    jobs_.stop(submissionJobId(id));
    const RunEntry* run = catalogue_.run(id);
    const StudyEntry* study = catalogue_.study(StudyShelf::nameOf(id));
    if ((run != nullptr && (run->hasWorker || run->elsewhere.isActive)) ||
        (study != nullptr && (study->hasWorker || study->elsewhere.isActive))) {
        jobs_.submit(cancellationJob(workspace_, id, titleOf(id)));
    }
}

void Session::fetchWeights(const std::string& runId, std::function<void()> then) {
    afterJobs_[fetchingJobId(runId)] = std::move(then);
    jobs_.submit(fetchingJob(runId, titleOf(runId), {catalogue_.run(runId)->folder}));
}

void Session::noteEnd(const JobStatus& job) {
    if (job.state == JobState::Failed) {
        emit problem(QString::fromStdString(job.title + ": " + job.error));
    }
    auto waiting = afterJobs_.extract(job.id);
    if (waiting && waiting.mapped() && job.state == JobState::Finished) {
        // What waits for the job needs a catalogue that shows its work.
        change([](const Workspace&, const Task&) { return ""; },
               [then = std::move(waiting.mapped())](const std::string&) { then(); });
    } else {
        scan(true);
    }
}

std::vector<std::string> Session::resumableJobs() const {
    std::vector<std::string> ids;
    for (const JobStatus& job : jobs_.statuses()) {
        if (job.isActive() && job.isResumable && !contains(job.id, helperMark)) {
            ids.push_back(job.id);
        }
    }
    return ids;
}

} // namespace statelens
