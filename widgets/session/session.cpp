#include "widgets/session/session.h"

#include "formats/formats.h"
#include "support/hash.h"
#include "widgets/session/follower.h"
#include "widgets/session/own_layers.h"
#include "widgets/session/surveys.h"

#include <algorithm>
#include <unistd.h>

#include <QSysInfo>

#include <QElapsedTimer>

namespace statelens {
namespace {

constexpr int tickMilliseconds = 300;

struct Scan {
    std::uint64_t stamp = 0;
    std::optional<Catalogue> catalogue; ///< absent if nothing has changed
    std::vector<DeviceInfo> devices;
    std::int64_t milliseconds = 0; ///< that it took
};

} // namespace

Session::Session(const std::filesystem::path& folder, double tourScale) : workspace_(folder), tourScale_(tourScale) {
    try {
        saved_ = state_ = workspace_.readWindowState();
    } catch (const Error& failure) {
        const QString message = QString("%1. The window's layout is not saved until that file is mended or removed.");
        QTimer::singleShot(0, this, [this, text = message.arg(failure.what())] { emit problem(text); });
    }
    surveys_ = new Surveys(*this);
    ownLayers_ = new OwnLayers(*this);
    new Follower(*this);
    connect(&disk_, &Requests::failed, this, &Session::problem);
    connect(&reading_, &Requests::failed, this, &Session::problem);
    connect(&jobs_, &JobBoard::ended, this, &Session::noteEnd);
    connect(&timer_, &QTimer::timeout, this, [this] {
        jobs_.refresh();
        if (!disk_.isBusy()) {
            save();
        }
        if (!disk_.isBusy() && nextScan_.hasExpired()) {
            scan(false);
        }
        emit tick();
    });
    timer_.start(tickMilliseconds);
    scan(true);
}

void Session::scan(bool force) {
    disk_.ask(
        [workspace = workspace_, known = stamp_, force](const Task&) {
            Scan found{.devices = availableDevices()};
            QElapsedTimer timer;
            timer.start();
            found.stamp = workspace.changeStamp();
            if (force || found.stamp != known) {
                found.catalogue = liveCatalogue(workspace);
            }
            found.milliseconds = timer.elapsed();
            return found;
        },
        [this](Scan found) {
            // A large workspace is looked at less often, so that watching it takes little from training.
            nextScan_.setRemainingTime(std::min<std::int64_t>(25 * found.milliseconds, 5000));
            stamp_ = found.stamp;
            devices_ = std::move(found.devices);
            emit devicesChanged();
            if (found.catalogue) {
                adopt(std::move(*found.catalogue));
            }
            if (!std::exchange(hasResumed_, true)) {
                resumeJobs();
                emit selectionChanged();
            }
        });
}

void Session::adopt(Catalogue catalogue) {
    const Catalogue before = std::exchange(catalogue_, std::move(catalogue));
    for (const std::string& message : catalogue_.problems) {
        if (std::ranges::count(before.problems, message) == 0) {
            emit problem(QString::fromStdString(message));
        }
    }
    Selection& selection = state_.selection;
    if (catalogue_.corpus(selection.corpus) == nullptr) {
        selection.corpus = catalogue_.corpora.empty() ? "" : catalogue_.corpora.front().id;
    }
    if (run() == nullptr) {
        selection.run = catalogue_.runs.empty() ? "" : catalogue_.runs.front().id;
    }
    if (study() == nullptr) {
        selection.study = catalogue_.studies.empty() ? "" : catalogue_.studies.front().report.plan.name;
    }
    if (loadedCorpus_ != selection.corpus) {
        loadCorpus();
    }
    emit catalogueChanged();
    emit selectionChanged();
}

void Session::resumeJobs() {
    // Someone else's workspace must start nothing by being opened.
    const std::string owner = sha256(concat(QSysInfo::machineUniqueId().toStdString(),
                                            QSysInfo::machineHostName().toStdString(), getuid(), workspace_.folder()));
    if (std::exchange(state_.owner, owner) != owner && !state_.activeJobs.empty()) {
        emit problem("This workspace was last open elsewhere, so its unfinished jobs wait until you resume them.");
        return;
    }
    for (const std::string& jobId : state_.activeJobs) {
        // A submission that the closing window cut short is made again.
        const std::string id =
            jobId.starts_with(submissionJobId("")) ? jobId.substr(submissionJobId("").size()) : jobId;
        const StudyEntry* study = catalogue_.study(StudyShelf::nameOf(id));
        const RunEntry* run = catalogue_.run(id);
        const auto isIdle = [](const auto& entry) {
            return !entry.hasWorker && !entry.elsewhere.isActive && !entry.elsewhere.isOfAnotherAccount;
        };
        if ((study != nullptr && isIdle(*study) && !study->report.isFinished()) ||
            (run != nullptr && isIdle(*run) && !run->hasStatus(RunStatus::Running))) {
            startWork(id);
        }
    }
}

void Session::loadCorpus() {
    reading_.cancel();
    corpus_ = nullptr;
    transcript_ = nullptr;
    loadedCorpus_ = selection().corpus;
    emit corpusChanged();
    if (const CorpusEntry* entry = catalogue_.corpus(loadedCorpus_)) {
        reading_.ask(
            [file = entry->file](const Task& task) { return std::make_shared<const Corpus>(readCorpus(file, task)); },
            [this](std::shared_ptr<const Corpus> corpus) {
                corpus_ = std::move(corpus);
                emit corpusChanged();
                selectTranscript(selection().transcript);
            });
    }
}

void Session::change(std::function<std::string(const Workspace&, const Task&)> work,
                     std::function<void(const std::string&)> done) {
    disk_.ask(
        [workspace = workspace_, work = std::move(work)](const Task& task) {
            std::string id = work(workspace, task);
            return std::pair(std::move(id), liveCatalogue(workspace));
        },
        [this, done = std::move(done)](std::pair<std::string, Catalogue> result) {
            adopt(std::move(result.second));
            done(result.first);
        });
}

void Session::renameRun(const std::string& id, const std::string& name) {
    change([id, name](const Workspace& workspace, const Task&) { return workspace.renameRun(id, name), id; },
           [](const std::string&) {});
}

void Session::removeRun(const std::string& id) {
    change([id](const Workspace& workspace, const Task&) { return workspace.removeRun(id), id; },
           [this](const std::string& removed) { jobs_.forget(removed); });
}

void Session::save() {
    if (hasResumed_ && !isClosed_) {
        state_.activeJobs = jobs_.activeIds();
    }
    if (saved_ && *saved_ != state_) {
        saved_ = state_;
        disk_.ask(
            [workspace = workspace_, state = state_](const Task&) -> std::string {
                try {
                    return workspace.writeWindowState(state), "";
                } catch (const Error& failure) {
                    return failure.what();
                }
            },
            [this](const std::string& failure) {
                if (std::exchange(saveFailure_, failure) != failure && !failure.empty()) {
                    emit problem(QString::fromStdString(
                        failure + ". You can look at this workspace, but nothing can be saved in it for now."));
                }
            });
    }
}

void Session::close() {
    jobs_.refresh();
    save();
    isClosed_ = true;
    jobs_.close();
}

} // namespace statelens
