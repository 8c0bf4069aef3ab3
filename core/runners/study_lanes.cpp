#include "runners/study_lanes.h"

#include "models/device.h"

#include <future>
#include <set>

namespace statelens {

int threadsForEachOf(std::int64_t jobs) {
    return static_cast<int>(std::max<std::int64_t>(1, cpuThreads() / jobs));
}

std::int64_t jobsForTinyModels(const std::string& device) {
    // Few studies have more stages than this ready at once.
    constexpr int mostJobs = 4;
    return findDevice(device).isGpu() ? 1 : std::min(cpuThreads(), mostJobs);
}

void workInLanes(const Work& study, const Lanes& lanes, const Task& task) {
    std::mutex reporting;
    std::set<std::string> told;
    const Task shared{task.stop,
                      [&](const Progress& progress) {
                          const std::lock_guard lock(reporting);
                          task.advance(progress);
                      },
                      [&](const std::string& notice) {
                          const std::lock_guard lock(reporting);
                          if (told.insert(notice).second) {
                              task.notice(notice);
                          }
                      }};
    const auto workOn = [&](const std::string& device) {
        setCpuThreadsOfThisThread(lanes.threads);
        runInOwnStream(device, [&] { workOnStudy(study.workspace().studies().runner(device), study.plan(), shared); });
    };
    std::vector<std::future<void>> threads;
    for (const std::string& device : lanes.devices) {
        for (std::int64_t lane = 0; lane < lanes.jobs; ++lane) {
            threads.push_back(std::async(std::launch::async, workOn, device));
        }
    }
    for (auto& thread : threads) {
        thread.get();
    }
}

} // namespace statelens
