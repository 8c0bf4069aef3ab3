#pragma once

#include "support/task.h"

#include <chrono>
#include <map>
#include <set>
#include <vector>

namespace statelens {

/// Runs one of Slurm's commands within a time limit, free of the variables that would change what it means. It gives
/// the output, or throws an Error.
std::string runSlurmCommand(const std::vector<std::string>& command, const Task& task);

/// What squeue says of some jobs.
struct QueueAnswer {
    std::map<std::string, std::string> states; ///< by task, such as "412_0"
    std::string failure;                       ///< why there is no answer

    /// Whether the task is listed, and waits or runs.
    bool isLive(const std::string& task) const;
    /// Whether Slurm says that the task has ended badly, and will not start it again.
    bool hasFailed(const std::string& task) const;
};

/// Asks squeue, but for the same jobs no more than twice a minute, since its manual warns against polling.
class SlurmQueue {
public:
    /// Jobs are asked for by name, since Slurm refuses the id of a job that it has forgotten.
    const QueueAnswer& ask(const std::string& jobName, const std::set<std::string>& jobIds, const Task& task);

private:
    struct Remembered {
        std::set<std::string> jobIds;
        std::chrono::steady_clock::time_point time;
        QueueAnswer answer;
    };

    std::map<std::string, Remembered> byName_;
};

} // namespace statelens
