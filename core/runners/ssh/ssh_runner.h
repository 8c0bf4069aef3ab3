#pragma once

#include "runners/runner.h"
#include "runners/ssh/connection.h"

namespace statelens {

/// Runs work on another machine, in a detached worker or on its Slurm, and keeps a copy of the results here. It holds
/// one connection for as long as it lives, and makes it again when it is lost. Polling serves any work on the same
/// host.
class SshRunner final : public Runner {
public:
    explicit SshRunner(Launch launch) : launch_(std::move(launch)) {}

    std::string submit(const Work& work, const Task& task) override;
    WorkStatus poll(const Work& work, const Task& task) override;
    void cancel(const Work& work, const Task& task) override;
    void fetch(const RunFolder& run, const Task& task) override;

private:
    Connection& connect(const Task& task);
    WorkStatus refresh(const Work& work, const Launch& launch, const Task& task);

    Launch launch_;
    std::optional<Connection> connection_;
    /// A host that does not answer is asked less and less often, since a firewall may take many tries for an attack.
    std::chrono::seconds pause_{0};
    std::chrono::steady_clock::time_point nextTry_;
    std::string lastFailure_;
};

/// What *Test this machine* finds, in sentences.
struct HostReport {
    bool isUsable = false;
    std::vector<std::string> has;
    std::vector<std::string> lacks;
};

/// It sends the thin package if the host lacks it.
HostReport testHost(const SshHost& host, const Task& task);
/// A line for each thing that the host has or lacks.
std::string describe(const HostReport& report);

/// Runs `doctor --full` there, on the device or on all if that is empty. Gives whether it passed, and its output.
std::pair<bool, std::string> runDoctorOn(const SshHost& host, const std::string& device, const Task& task);

} // namespace statelens
