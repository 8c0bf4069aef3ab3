#include "runners/ssh/ssh_runner.h"

#include "runners/ssh/remote_work.h"
#include "support/files.h"
#include "support/hash.h"

#include <random>

namespace statelens {
namespace {

/// The window and the command line may follow the same work, and only one of them may write its files at a time.
class TransferLock {
public:
    TransferLock(const Work& work, const Task& task) : file_(openIn(work.launchFolder())) {
        while (!file_.tryLock()) {
            sleepUnlessStopped(std::chrono::milliseconds(100), task.stop);
        }
    }

private:
    static FileDescriptor openIn(const std::filesystem::path& folder) {
        createFolders(folder);
        return openLock(folder / "transfer.lock");
    }

    FileDescriptor file_;
};

/// A workspace's studies share a folder on the host, as they share their stages. A single run gets one that no earlier
/// run of its name has had.
std::string newNameOnHost(const Work& work) {
    const std::string origin =
        work.isStudy() ? work.workspace().folder().string() : concat(std::random_device()(), work.run().path());
    return sha256(thisAccount() + origin).substr(0, 16);
}

/// The same launch as the host makes it.
Launch onFarSide(const Launch& launch) {
    return {launch.hostHasSlurm ? Launch::Place::Slurm : Launch::Place::Background, launch.device, launch.threads,
            launch.jobs, launch.slurm};
}

} // namespace

Connection& SshRunner::connect(const Task& task) {
    if (!connection_ || connection_->isBroken()) {
        connection_.emplace(launch_.host, task);
    }
    return *connection_;
}

std::string SshRunner::submit(const Work& work, const Task& task) {
    for (const TrainingSettings& settings : work.settings()) {
        if (isServerAddress(settings.model) || methodNamed(settings.method).kind == MethodKind::Imported) {
            throw UsageError("served and imported answers need no GPU, and neither a key nor a file of answers is sent "
                             "to a host; run them on this machine");
        }
    }
    const TransferLock lock(work, task);
    // The choice is stored even if the host cannot be reached now, so that Resume tries the same place.
    storeLaunch(work, launch_);
    Launch launch = storedLaunch(work).value();
    if (launch.nameOnHost.empty()) {
        launch.nameOnHost = newNameOnHost(work);
        storeLaunch(work, launch);
    }
    const RemoteWork remote(work, launch, connect(task), task);
    remote.send();
    // If the connection drops before the answer, the host may have started all the same, and must be asked again.
    work.clearFailures();
    rememberStatus(work, {true, work.statuses()});
    Json request = remote.request("submit");
    request["launch"] = toJson(onFarSide(launch));
    const Json reply = connect(task).ask(request, task, /*mayTakeLong=*/true);
    refresh(work, launch, task);
    return concat("On ", launch.host.name, ": ", plainText(reply.at("message")));
}

WorkStatus SshRunner::poll(const Work& work, const Task& task) {
    const TransferLock lock(work, task);
    const std::optional<Launch> launch = storedLaunch(work);
    // It has been started somewhere else since this runner was made.
    if (!launch || launch->place != Launch::Place::Ssh || launch->host != launch_.host ||
        launch->isOfAnotherAccount()) {
        return knownStatus(work);
    }
    return refresh(work, *launch, task);
}

WorkStatus SshRunner::refresh(const Work& work, const Launch& launch, const Task& task) {
    using namespace std::chrono_literals;
    if (launch.nameOnHost.empty()) {
        return knownStatus(work); // Nothing has been sent there yet.
    }
    const Task quiet{task.stop};
    std::string doubt = lastFailure_;
    try {
        if (std::chrono::steady_clock::now() >= nextTry_) {
            rememberStatus(work, RemoteWork(work, launch, connect(quiet), quiet).bringResults());
            pause_ = 0s;
            return knownStatus(work);
        }
    } catch (const ConnectionLost& loss) {
        pause_ = std::clamp(2 * pause_, 1s, 30s);
        nextTry_ = std::chrono::steady_clock::now() + pause_;
        doubt = lastFailure_ = loss.what();
    } catch (const NewerFormat&) {
        throw;
    } catch (const Error& failure) {
        doubt = failure.what();
    }
    WorkStatus status = knownStatus(work);
    status.doubt = status.isFinished() && !status.isActive ? "" : doubt;
    rememberStatus(work, status);
    return status;
}

void SshRunner::cancel(const Work& work, const Task& task) {
    const Launch launch = storedLaunch(work).value();
    Connection& connection = connect(task);
    connection.ask(RemoteWork(work, launch, connection, task).request("cancel"), task, /*mayTakeLong=*/true);
    poll(work, task);
}

void SshRunner::fetch(const RunFolder& run, const Task& task) {
    bringWeights(run, connect(task), task);
}

HostReport testHost(const SshHost& host, const Task& task) {
    validate(Launch{.place = Launch::Place::Ssh, .host = host});
    const std::string reached = concat("A connection: ", host.name, " takes your key");
    try {
        Connection connection(host, task);
        const Json reply = connection.ask({{"do", "describe"}}, task, /*mayTakeLong=*/true);
        HostReport report{true, reply.at("has"), reply.at("lacks")};
        report.has.insert(report.has.begin(), {reached, connection.hasSentPackage() ? "The thin package, sent just now"
                                                                                    : "The thin package"});
        return report;
    } catch (const HostUnfit& failure) {
        return {false, {reached}, {failure.what()}};
    } catch (const ConnectionLost& failure) {
        return {false, {}, {concat("A connection: ", failure.what())}};
    }
}

std::string describe(const HostReport& report) {
    std::string text;
    for (const std::string& line : report.has) {
        text += concat("has    ", line, "\n");
    }
    for (const std::string& line : report.lacks) {
        text += concat("lacks  ", line, "\n");
    }
    return text + (report.isUsable ? "StateLens can run there.\n" : "StateLens cannot run there yet.\n");
}

std::pair<bool, std::string> runDoctorOn(const SshHost& host, const std::string& device, const Task& task) {
    const Json reply = Connection(host, task).ask({{"do", "doctor"}, {"device", device}}, task, /*mayTakeLong=*/true);
    return {reply.at("passed"), reply.at("output")};
}

} // namespace statelens
