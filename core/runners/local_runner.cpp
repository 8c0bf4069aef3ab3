#include "runners/local_runner.h"

#include "runners/detached.h"

namespace statelens {

std::string LocalRunner::submit(const Work& work, const Task& task) {
    // A worker that was asked to stop is saving its checkpoint, and will not do what is asked for now.
    while (isStopping(work)) {
        task.advance({"Waiting for the last worker to stop"});
        sleepUnlessStopped(std::chrono::milliseconds(200), task.stop);
    }
    fetchNeededWeights(work, task);
    if (launch_.place == Launch::Place::Slurm) {
        const std::vector<std::string> ids = submitToSlurm(work, launch_, task);
        storeLaunch(work, launch_);
        poll(work, task);
        return ids.empty() ? "Nothing is left to submit." : concat("Submitted the job arrays ", join(ids, ", "), ".");
    }
    findDevice(launch_.device); // A missing device is told here, and not only in a worker's log.
    forgetEndedSlurmJobs(work, task);
    storeLaunch(work, launch_);
    work.clearFailures();
    if (launch_.place == Launch::Place::Here) {
        doWork({work}, launch_, task);
        return "";
    }
    if (const std::string notice = fallbackNotice(launch_.device); !notice.empty()) {
        task.notice(notice);
    }
    const std::string log = work.workerFolder() / "log";
    if (work.hasWorker()) {
        return "A worker has it already. Its log is " + log;
    }
    startDetachedWorker({work}, launch_);
    return "Started a worker. Its log is " + log;
}

WorkStatus LocalRunner::poll(const Work& work, const Task& task) {
    // The worker is looked at before its files, so that one which ends in between is not taken for lost.
    const bool hasWorker = work.hasWorker();
    WorkStatus status = statusWithSlurm(work, queue_, task);
    status.isActive = hasWorker || status.count(StageState::Queued) + status.count(StageState::Running) > 0;
    if (launch_.place == Launch::Place::Slurm) {
        try {
            rememberStatus(work, status);
        } catch (const NewerFormat&) {
            throw;
        } catch (const FileError&) {
            // A colleague may look at a workspace that only its owner can write to.
        }
    }
    return status;
}

void LocalRunner::cancel(const Work& work, const Task& task) {
    stopDetachedWork(work);
    cancelOnSlurm(work, task);
    poll(work, task);
}

} // namespace statelens
