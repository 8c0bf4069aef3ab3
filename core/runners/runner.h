#pragma once

#include "runners/work_status.h"

#include <memory>

namespace statelens {

/// Runs work in one place. Whatever the place, the results end up in the work's own folders. One thread at a time.
class Runner {
public:
    virtual ~Runner() = default;

    /// Starts or resumes the work, trying again what has failed, and stores the launch with it. Only a launch in this
    /// process waits for the end. The others give a sentence that says what was started.
    virtual std::string submit(const Work& work, const Task& task) = 0;
    /// Brings new results here, and remembers the status. A place that does not answer is a doubt, and no Error.
    virtual WorkStatus poll(const Work& work, const Task& task) = 0;
    /// Asks the work to stop. Training saves a checkpoint first.
    virtual void cancel(const Work& work, const Task& task) = 0;
    /// Brings a run's weights here, if they are elsewhere.
    virtual void fetch(const RunFolder& run, const Task& task) = 0;
};

std::unique_ptr<Runner> makeRunner(const Launch& launch);
/// The runner that the work was last submitted to. It throws an Error if another account chose a host for it.
std::unique_ptr<Runner> runnerOf(const Work& work);

/// Runners for polling, kept so that each holds its connection and remembers when it last asked Slurm.
class RunnerPool {
public:
    Runner& of(const Work& work);
    void clear() { runners_.clear(); }

private:
    std::map<std::string, std::unique_ptr<Runner>> runners_;
};

/// Throws an Error if `launch` would start the work on another machine than the one where it was last known to be
/// running.
void requireNotElsewhere(const Work& work, const Launch& launch, const Task& task);

/// Polls until nothing is doing the work any more. It goes on trying while the place does not answer.
WorkStatus follow(Runner& runner, const Work& work, const Task& task);

/// Fetches those of the runs' weights that are on a host, where this machine lacks them or has only earlier ones.
void fetchWeights(const std::vector<RunFolder>& runs, const Task& task);
/// Likewise, but a host that does not give them is only a warning, which says that they will be trained again.
void fetchOrWarn(const std::vector<RunFolder>& runs, const Task& task);
/// Likewise for a run that is about to be used. If its host does not answer, earlier weights are used with a warning.
void fetchLatestWeights(const RunFolder& run, const Task& task);
/// Before work goes on with this machine's files: the weights of its finished stages that later ones need.
void fetchNeededWeights(const Work& work, const Task& task);

} // namespace statelens
