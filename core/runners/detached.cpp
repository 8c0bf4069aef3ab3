#include "runners/detached.h"

#include "answers/make_run.h"
#include "hub/model_hub.h"
#include "runners/study_lanes.h"
#include "support/files.h"
#include "support/process.h"

#include <condition_variable>
#include <list>
#include <thread>

namespace statelens {

namespace fs = std::filesystem;

namespace {

/// Marks a job as this process's, and hears a request to stop it.
class WorkerMark {
public:
    WorkerMark(const fs::path& folder, const std::stop_token& outer)
        : request_((createFolders(folder), folder / "stop")), lock_(openLock(folder / "lock")),
          forward_(outer, [this] { stop_.request_stop(); }) {
        // A request that is left over goes before the lock is taken, since a new one can come as soon as that is held.
        if (!lock_.isLockedElsewhere()) {
            fs::remove(request_);
        }
        lock_.tryLock();
        listener_ = std::jthread([this](const std::stop_token& ending) {
            std::mutex mutex;
            std::unique_lock held(mutex);
            std::condition_variable_any sleeper;
            while (!sleeper.wait_for(held, ending, std::chrono::milliseconds(300),
                                     [&] { return ending.stop_requested(); })) {
                if (std::error_code ignored; fs::exists(request_, ignored)) {
                    stop_.request_stop();
                }
            }
        });
    }

    std::stop_token token() const { return stop_.get_token(); }

private:
    fs::path request_;
    FileDescriptor lock_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> forward_;
    std::jthread listener_;
};

void trainRun(const Work& work, const std::string& device, const Task& task) {
    try {
        work.clearFailures();
        TrainingRequest request = work.request();
        request.settings.device = device == "auto" ? request.settings.device : device;
        makeRun(request, locateWholeModel, task);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& failure) {
        // A run that could not start has no record to say why, and nobody may be reading this process's output.
        work.recordFailure(work.items().front().key, failure.what());
        throw;
    }
}

} // namespace

fs::path commandLineProgram() {
    const char* chosen = std::getenv("STATELENS_CLI");
    return chosen != nullptr ? fs::absolute(chosen)
                             : fs::read_symlink("/proc/self/exe").parent_path() / "statelens-cli";
}

std::vector<std::string> devicesFor(const std::string& device) {
    std::vector<std::string> names;
    for (const DeviceInfo& found : availableDevices()) {
        if (device == "auto" && found.isGpu()) {
            names.push_back(found.name);
        }
    }
    if (names.empty()) {
        findDevice(device);
        // The name stays as it was given, so that each stage that "auto" sends to the processor can say why.
        names.push_back(device);
    }
    return names;
}

void startDetachedWorker(const std::vector<Work>& all, const Launch& launch) {
    std::vector<std::string> command{commandLineProgram(), "work",     "--jobs",
                                     concat(launch.jobs),  "--device", launch.device};
    if (launch.threads > 0) {
        command.insert(command.end(), {"--threads", concat(launch.threads)});
    }
    for (const Work& work : all) {
        std::ranges::move(work.arguments(), std::back_inserter(command));
    }
    const Work& first = all.at(0);
    createFolders(first.workerFolder());
    startDetached(command, first.workerFolder() / "log", [&] { return first.hasWorker(); });
}

void stopDetachedWork(const Work& work) {
    if (work.hasWorker()) {
        writeFileAtomically(work.workerFolder() / "stop", "");
    }
}

bool isStopping(const Work& work) {
    return work.hasWorker() && fs::exists(work.workerFolder() / "stop");
}

void doWork(const std::vector<Work>& all, const Launch& launch, const Task& task) {
    std::list<WorkerMark> marks;
    for (const Work& work : all) {
        marks.emplace_back(work.workerFolder(), task.stop);
    }
    std::exception_ptr first;
    for (const Work& work : all) {
        const Task ofWork{marks.front().token(), task.onProgress, task.onNotice};
        try {
            throwIfStopped(ofWork.stop);
            if (work.isStudy()) {
                workInLanes(work, {devicesFor(launch.device), launch.jobs, cpuThreads()}, ofWork);
            } else {
                trainRun(work, launch.device, ofWork);
            }
        } catch (const std::exception&) {
            first = first ? first : std::current_exception();
        }
        marks.pop_front();
    }
    if (first) {
        std::rethrow_exception(first);
    }
}

} // namespace statelens
