#pragma once

#include "runners/runner.h"
#include "runners/slurm/slurm_jobs.h"

namespace statelens {

/// Runs work where this machine's files are seen: in this process, in a detached one, or on Slurm. Those can share a
/// study, so polling and cancelling look at all three.
class LocalRunner final : public Runner {
public:
    explicit LocalRunner(Launch launch) : launch_(std::move(launch)) {}

    std::string submit(const Work& work, const Task& task) override;
    WorkStatus poll(const Work& work, const Task& task) override;
    void cancel(const Work& work, const Task& task) override;
    /// The weights are here already.
    void fetch(const RunFolder& /*run*/, const Task& /*task*/) override {}

private:
    Launch launch_;
    SlurmQueue queue_;
};

} // namespace statelens
