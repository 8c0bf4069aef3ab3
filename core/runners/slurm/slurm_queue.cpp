#include "runners/slurm/slurm_queue.h"

#include "support/process.h"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace statelens {
namespace {

constexpr std::array<std::string_view, 6> failedStates{"FAILED",        "CANCELLED", "TIMEOUT",
                                                       "OUT_OF_MEMORY", "DEADLINE",  "BOOT_FAIL"};
/// A job in one of these has ended too, but it has a result, or Slurm may be about to requeue it.
constexpr std::array<std::string_view, 3> otherEndStates{"COMPLETED", "PREEMPTED", "NODE_FAIL"};

/// SQUEUE_PARTITION and its kin hide jobs, and SCANCEL's spare them. Of sbatch's, only those go that no option can
/// undo, so that a cluster's default account or partition stays.
bool changesMeaning(std::string_view variable) {
    return variable.starts_with("SQUEUE_") || variable.starts_with("SCANCEL_") || variable == "SBATCH_WAIT" ||
           variable == "SBATCH_NO_REQUEUE" || variable == "SBATCH_ERROR" || variable == "SBATCH_CLUSTERS" ||
           variable == "SLURM_CLUSTERS";
}

} // namespace

std::string runSlurmCommand(const std::vector<std::string>& command, const Task& task) {
    std::vector<std::string> whole{"env"};
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string_view variable = split(*entry, "=").front(); changesMeaning(variable)) {
            whole.push_back(concat("--unset=", variable));
        }
    }
    // A job may be submitted although sbatch is cut short, so that gets longer.
    const int seconds = command.front() == "sbatch" ? 120 : 20;
    whole.insert(whole.end(), {"timeout", "--kill-after=1", concat(seconds)});
    whole.insert(whole.end(), command.begin(), command.end());
    const ProcessResult result = runProcess(whole, task.stop);
    if (!result.succeeded()) {
        throw Error(concat("Slurm's ", command.front(), " failed: ",
                           result.errors.empty() ? concat("it gave no answer within ", seconds, " s") : result.errors));
    }
    return result.output;
}

bool QueueAnswer::isLive(const std::string& task) const {
    return states.contains(task) && !hasFailed(task) && std::ranges::count(otherEndStates, states.at(task)) == 0;
}

bool QueueAnswer::hasFailed(const std::string& task) const {
    return states.contains(task) && std::ranges::count(failedStates, states.at(task)) > 0;
}

const QueueAnswer& SlurmQueue::ask(const std::string& jobName, const std::set<std::string>& jobIds, const Task& task) {
    Remembered& last = byName_[jobName];
    if (last.jobIds == jobIds && std::chrono::steady_clock::now() - last.time < std::chrono::seconds(30)) {
        return last.answer;
    }
    QueueAnswer answer;
    try {
        const std::string lines = runSlurmCommand(
            {"squeue", "--noheader", "--all", "--array", "--states=all", "--name=" + jobName, "--format=%F_%K %T"},
            task);
        for (const std::string_view line : split(lines, "\n")) {
            if (const std::vector<std::string> words = wordsOf(line); !words.empty()) {
                answer.states[words.front()] = words.back();
            }
        }
    } catch (const Error& failure) {
        answer.failure = failure.what();
    }
    last = {jobIds, std::chrono::steady_clock::now(), std::move(answer)};
    return last.answer;
}

} // namespace statelens
