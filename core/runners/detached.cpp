#include "runners/detached.h"

#include "support/files.h"
#include "support/process.h"
#include "workspace/model_hub.h"

#include <condition_variable>

#include <future>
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
        if (lock_.tryLock()) {
            fs::remove(request_);
        }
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

void workOnJob(const Workspace& workspace, const std::string& id, const std::string& device, std::int64_t stagesAtOnce,
               const Task& task) {
    throwIfStopped(task.stop);
    const std::string name = StudyShelf::nameOf(id);
    if (name.empty()) {
        train(workspace.trainingRequest(id), locateWholeModel, task);
        return;
    }
    const StudyPlan plan = workspace.studies().read(name);
    std::mutex reporting;
    const Task shared{task.stop,
                      [&](const Progress& progress) {
                          const std::lock_guard lock(reporting);
                          task.advance(progress);
                      },
                      [&](const std::string& notice) {
                          const std::lock_guard lock(reporting);
                          task.notice(notice);
                      }};
    std::vector<std::future<void>> threads;
    for (const std::string& one : devicesFor(device)) {
        for (std::int64_t lane = 0; lane < stagesAtOnce; ++lane) {
            threads.push_back(std::async(std::launch::async, [&, one, count = cpuThreads()] {
                setCpuThreads(count); // OpenMP keeps that number for each thread apart.
                runInOwnStream(one, [&] { workOnStudy(workspace.studies().runner(one), plan, shared); });
            }));
        }
    }
    for (auto& thread : threads) {
        thread.get();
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
    for (const DeviceInfo& found : device == "auto" ? availableDevices() : std::vector<DeviceInfo>()) {
        names.insert(names.end(), found.isGpu() ? 1 : 0, found.name);
    }
    return names.empty() ? std::vector{findDevice(device).name} : names;
}

void startDetachedWorker(const Workspace& workspace, const std::vector<std::string>& ids, const std::string& device,
                         std::int64_t stagesAtOnce) {
    findDevice(device); // A wrong name is told here, and not only in the worker's log.
    std::vector<std::string> command{commandLineProgram().string(),
                                     "work",
                                     "--workspace",
                                     workspace.folder().string(),
                                     "--threads",
                                     concat(cpuThreads()),
                                     "--jobs",
                                     concat(stagesAtOnce),
                                     "--device",
                                     device};
    command.insert(command.end(), ids.begin(), ids.end());
    const fs::path folder = workspace.workerFolder(ids.at(0));
    createFolders(folder);
    startDetached(command, folder / "log");
}

void stopDetachedWork(const Workspace& workspace, const std::string& id) {
    if (workspace.hasWorker(id)) {
        writeFileAtomically(workspace.workerFolder(id) / "stop", "");
    }
}

void workOnJobs(const Workspace& workspace, const std::vector<std::string>& ids, const std::string& device,
                const Task& task, std::int64_t stagesAtOnce) {
    std::list<WorkerMark> marks;
    for (const std::string& id : ids) {
        marks.emplace_back(workspace.workerFolder(id), task.stop);
    }
    std::exception_ptr first;
    for (const std::string& id : ids) {
        try {
            workOnJob(workspace, id, device, stagesAtOnce, {marks.front().token(), task.onProgress, task.onNotice});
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
