#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace statelens {

/// What each stage asks of Slurm. An empty text leaves the choice to the cluster.
struct SlurmOptions {
    std::string partition;
    std::string account;
    std::int64_t gpus = 0;
    std::int64_t cpus = 0;
    std::string memory; ///< such as "16G"
    std::string time;   ///< such as "4:00:00"
};

/// A job array with one task for each stage. On USR2 a task saves a checkpoint and puts itself back in the queue.
/// Throws a UsageError for an option that is not a plain word.
std::string slurmScript(const std::filesystem::path& workspace, const std::string& study,
                        const std::vector<std::string>& stages, const SlurmOptions& options);

} // namespace statelens
