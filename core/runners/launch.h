#pragma once

#include "support/json.h"

#include <optional>

namespace statelens {

/// What each stage asks of Slurm. An empty text or a zero leaves the choice to the cluster.
struct SlurmOptions {
    std::string partition;
    std::string account;
    std::string qos;
    std::string constraint;
    std::string gpuType; ///< such as "a100"
    std::string memory;  ///< such as "16G"
    std::string time;    ///< such as "4:00:00"
    std::int64_t gpus = 0;
    std::int64_t cpus = 0;
    std::int64_t arrayLimit = 0; ///< on the tasks of an array that run at once

    bool operator==(const SlurmOptions&) const = default;
};

/// Describes an option once for the command line, the window's form, the stored file and sbatch.
struct SlurmField {
    std::string name; ///< the flag without its dashes, and the JSON key
    std::string label;
    std::string help;
    std::string SlurmOptions::*text = nullptr; ///< one of these two is set
    std::int64_t SlurmOptions::*number = nullptr;
    std::int64_t most = 0;

    /// Empty where the option is left to the cluster.
    std::string valueIn(const SlurmOptions& options) const;
};

const std::vector<SlurmField>& slurmFields();

/// Another machine. Its paths may be relative to the home folder there.
struct SshHost {
    std::string name;   ///< as the user's ssh takes it
    std::string torch;  ///< a folder with PyTorch, or empty for that of its python3
    std::string folder; ///< where StateLens keeps its files, or empty for the usual place

    bool operator==(const SshHost&) const = default;
};

/// A hash of this machine and user.
std::string thisAccount();

/// Where and how some work runs.
struct Launch {
    enum class Place { Here, Background, Slurm, Ssh };

    Place place = Place::Here;
    std::string device = "auto";
    std::int64_t threads = 0; ///< 0 is one for each core
    std::int64_t jobs = 1;    ///< stages at once on each device
    SlurmOptions slurm;
    SshHost host;
    bool hostHasSlurm = false; ///< The host submits the work to Slurm, and does not do it itself.

    std::string account = thisAccount(); ///< that chose it
    std::string nameOnHost;              ///< of the work's folder there, which the first submission chooses

    bool usesSlurm() const { return place == Place::Slurm || (place == Place::Ssh && hostHasSlurm); }
    /// A workspace that came from someone else must not make this machine connect anywhere.
    bool isOfAnotherAccount() const;
    bool operator==(const Launch&) const = default;
};

/// Whether both use the same files: this machine's by the same means, or those in one folder of a host.
bool isSamePlace(const Launch& a, const Launch& b);

/// As --on takes them, in the order of Launch::Place.
const std::vector<std::string>& placeNames();
Launch::Place placeNamed(const std::string& name);
/// "on gpu-box", "on Slurm" and so on.
std::string describePlace(const Launch& launch);

/// Throws a UsageError that names the option.
void validate(const Launch& launch);

Json toJson(const SshHost& host);
SshHost hostFromJson(const Json& json);
Json toJson(const Launch& launch);
Launch launchFromJson(const Json& json);

} // namespace statelens
