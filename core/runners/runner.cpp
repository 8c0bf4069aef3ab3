#include "runners/runner.h"

#include "runners/local_runner.h"
#include "runners/ssh/ssh_runner.h"
#include "training/run_history.h"
#include "workspace/remote_weights.h"

namespace statelens {
namespace {

Progress progressOf(const Work& work, const WorkStatus& status, const std::string& place, RunHistory& history) {
    if (work.isStudy()) {
        return {"Running " + place, 0, 0, describeProgress(status.items)};
    }
    history.update();
    return {"Training " + place, history.step(), history.totalSteps(), status.items.front().message};
}

} // namespace

std::unique_ptr<Runner> makeRunner(const Launch& launch) {
    validate(launch);
    if (launch.place == Launch::Place::Ssh) {
        return std::make_unique<SshRunner>(launch);
    }
    return std::make_unique<LocalRunner>(launch);
}

std::unique_ptr<Runner> runnerOf(const Work& work) {
    const Launch launch = storedLaunch(work).value_or(Launch());
    if (launch.isOfAnotherAccount()) {
        throw Error(concat("this was started on ", launch.host.name,
                           " from another machine or account. To connect there "
                           "yourself, resume it in the window, or with --on ssh --host ",
                           launch.host.name));
    }
    return makeRunner(launch);
}

void requireNotElsewhere(const Work& work, const Launch& launch, const Task& task) {
    const std::optional<Launch> before = storedLaunch(work);
    // All other places share this disk, where locks keep them from doing anything twice.
    if (!before || isSamePlace(*before, launch) ||
        (before->place != Launch::Place::Ssh && launch.place != Launch::Place::Ssh)) {
        return;
    }
    const WorkStatus status = knownStatus(work);
    if (status.isActive && status.doubt.empty()) {
        throw Error(concat("it is still running ", describePlace(*before), "; stop it there first"));
    }
    if (status.isActive) {
        task.notice(concat("warning: it may still be running ", describePlace(*before), ". ", status.doubt));
    }
}

Runner& RunnerPool::of(const Work& work) {
    const Launch launch = storedLaunch(work).value_or(Launch());
    std::unique_ptr<Runner>& runner = runners_[concat(describePlace(launch), toJson(launch.host))];
    if (!runner) {
        runner = runnerOf(work);
    }
    return *runner;
}

WorkStatus follow(Runner& runner, const Work& work, const Task& task) {
    const std::string place = describePlace(storedLaunch(work).value_or(Launch()));
    RunHistory history(work.isStudy() ? std::filesystem::path() : work.run().events());
    std::size_t noticesTold = 0;
    std::string doubt;
    while (true) {
        WorkStatus status = runner.poll(work, task);
        if (std::exchange(doubt, status.doubt).empty() != doubt.empty()) {
            task.notice(doubt.empty() ? "It answers again."
                                      : doubt + ". The work goes on there, and StateLens keeps asking.");
        }
        task.advance(progressOf(work, status, place, history));
        for (; noticesTold < history.notices().size(); ++noticesTold) {
            task.notice(history.notices()[noticesTold]);
        }
        if (!status.isActive) {
            return status;
        }
        sleepUnlessStopped(std::chrono::seconds(1), task.stop);
    }
}

void fetchOrWarn(const std::vector<RunFolder>& runs, const Task& task) {
    try {
        fetchWeights(runs, task);
    } catch (const Error& failure) {
        task.notice(
            concat("warning: a finished stage is trained again, because its weights are needed and ", failure.what()));
    }
}

void fetchLatestWeights(const RunFolder& run, const Task& task) {
    try {
        fetchWeights({run}, task);
    } catch (const Error& failure) {
        if (!run.modelSaved()) {
            throw;
        }
        task.notice(
            concat("warning: these weights were fetched while the run was training, and its host may have later ones. ",
                   failure.what()));
    }
}

void fetchNeededWeights(const Work& work, const Task& task) {
    const std::vector<WorkItem> items = work.items();
    const std::vector<StageStatus> statuses = work.statuses();
    std::vector<RunFolder> needed;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (statuses[index].state != StageState::Done && items[index].run.isFinished()) {
            needed.push_back(items[index].run);
        }
    }
    fetchOrWarn(needed, task);
}

void fetchWeights(const std::vector<RunFolder>& runs, const Task& task) {
    std::map<std::string, std::unique_ptr<Runner>> byHost;
    for (const RunFolder& run : runs) {
        const std::optional<RemoteWeights> remote = readRemoteWeights(run);
        if (!remote || remote->bytes == 0 || (remote->isFinal && run.modelSaved())) {
            continue;
        }
        const Launch launch{
            .place = Launch::Place::Ssh, .host = hostFromJson(remote->host), .account = remote->account};
        if (launch.isOfAnotherAccount()) {
            throw FileError(run.path(), concat("has its weights on ", launch.host.name,
                                               ", where another machine or account trained it. "
                                               "Resume its study or run with --on ssh to connect there yourself"));
        }
        std::unique_ptr<Runner>& runner = byHost[remote->host.dump()];
        if (!runner) {
            runner = makeRunner(launch);
        }
        runner->fetch(run, task);
    }
}

} // namespace statelens
