#include "runners/detached.h"
#include "runners/slurm.h"
#include "studies/quick_tour.h"
#include "widgets/session/session.h"

namespace statelens {

void Session::selectStudy(const std::string& name) {
    state_.selection.study = name;
    emit selectionChanged();
}

void Session::startStudy(StudySource source, const Launch& launch) {
    change(
        [source = std::move(source)](const Workspace& workspace, const Task& task) {
            const auto [spec, data] = source(task);
            return workspace.studies().add(spec, data).name;
        },
        [this, launch](const std::string& name) {
            selectStudy(name);
            emit resultWanted(Page::Results);
            launches_[name] = launch;
            resumeStudy(name);
        });
}

void Session::resumeStudy(const std::string& name) {
    const Launch launch = launches_[name];
    change(
        [name, launch](const Workspace& workspace, const Task&) {
            const StudyPlan plan = workspace.studies().read(name);
            if (launch.place == Launch::Place::Slurm) {
                submitToSlurm(workspace, plan, launch.slurm);
                return name;
            }
            workspace.studies().store().clearFailures(plan);
            if (launch.place == Launch::Place::Background && !workspace.hasWorker(StudyShelf::idOf(name))) {
                startDetachedWorker(workspace, {StudyShelf::idOf(name)});
            }
            return name;
        },
        [this, launch](const std::string& started) {
            if (launch.place == Launch::Place::Here && !workspace_.hasWorker(StudyShelf::idOf(started))) {
                queueStudy(started);
            }
        });
}

void Session::removeStudy(const std::string& name) {
    change([name](const Workspace& workspace, const Task&) { return workspace.removeStudy(name), name; },
           [this](const std::string& removed) { jobs_.forget(StudyShelf::idOf(removed)); });
}

void Session::queueStudy(const std::string& name) {
    for (Job& job : studyJobs(workspace_, name, devicesFor("auto"))) {
        jobs_.submit(std::move(job));
    }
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

void Session::stopJob(const std::string& id) {
    jobs_.stop(id);
    change(
        [id](const Workspace& workspace, const Task&) {
            stopDetachedWork(workspace, id);
            if (!StudyShelf::nameOf(id).empty()) {
                cancelOnSlurm(workspace, StudyShelf::nameOf(id));
            }
            return id;
        },
        [](const std::string&) {});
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
