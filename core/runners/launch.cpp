#include "runners/launch.h"

#include "models/device.h"
#include "support/hash.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace statelens {
namespace {

bool hasOnly(const std::string& text, std::string_view marks) {
    return std::ranges::all_of(text, [&](char letter) {
        return std::isalnum(letter, std::locale::classic()) || contains(marks, {&letter, 1});
    });
}

void validateSlurm(const Launch& launch) {
    const SlurmOptions& slurm = launch.slurm;
    for (const SlurmField& field : slurmFields()) {
        // A constraint is an expression, such as a100|h100.
        const std::string_view marks = field.text == &SlurmOptions::constraint ? "_-.,:&|[]()*" : "_-.,:";
        if (const std::string value = field.valueIn(slurm); !hasOnly(value, marks)) {
            throw UsageError(concat("Slurm's ", field.name, " may hold only letters, digits and ", marks, " and not \"",
                                    value, '"'));
        }
    }
    if (!slurm.gpuType.empty() && slurm.gpus == 0) {
        throw UsageError("a GPU type needs a number of GPUs too (--gpus)");
    }
    if (slurm.gpus > 0 && launch.device == "cpu") {
        throw UsageError("the device cpu would leave Slurm's GPUs idle; leave out --gpus or --device");
    }
}

void validateHost(const SshHost& host) {
    if (host.name.empty()) {
        throw UsageError("name the host to run on (--host), as ssh takes it");
    }
    // A ProxyCommand in the user's configuration gives the name to a shell.
    if (host.name.starts_with('-') || !hasOnly(host.name, "_-.@:/[]%+")) {
        throw UsageError(concat('"', host.name,
                                "\" is not a host's name; give one such as gpu-box or me@gpu.example.org, "
                                "and put further options into ~/.ssh/config"));
    }
    if (contains(host.torch + host.folder, "\n")) {
        throw UsageError("a folder on the host cannot have a line break in its name");
    }
}

} // namespace

std::string SlurmField::valueIn(const SlurmOptions& options) const {
    if (text != nullptr) {
        return options.*text;
    }
    return options.*number > 0 ? concat(options.*number) : "";
}

const std::vector<SlurmField>& slurmFields() {
    using S = SlurmOptions;
    static const std::vector<SlurmField> fields{
        {"partition", "Partition", "The cluster's default otherwise", &S::partition},
        {"account", "Account", "To charge", &S::account},
        {"qos", "QOS", "A quality of service", &S::qos},
        {"constraint", "Constraint", "Features of the node, such as a100|h100", &S::constraint},
        {"gpus", "GPUs", "None by default; a stage uses one, and fails without it", nullptr, &S::gpus, 16},
        {"gpu-type", "GPU type", "Such as a100", &S::gpuType},
        {"cpus", "Cores", "For each stage", nullptr, &S::cpus, 1024},
        {"memory", "Memory", "Such as 16G", &S::memory},
        {"time", "Time", "Such as 4:00:00; a stage that needs longer requeues itself", &S::time},
        {"array-limit", "Tasks at once", "The most tasks of an array that run at a time", nullptr, &S::arrayLimit,
         100'000}};
    return fields;
}

bool Launch::isOfAnotherAccount() const {
    return place == Place::Ssh && account != thisAccount();
}

bool isSamePlace(const Launch& a, const Launch& b) {
    return a.place == b.place && a.host.name == b.host.name && a.host.folder == b.host.folder;
}

const std::vector<std::string>& placeNames() {
    static const std::vector<std::string> names{"local", "background", "slurm", "ssh"};
    return names;
}

Launch::Place placeNamed(const std::string& name) {
    const auto found = std::ranges::find(placeNames(), name);
    if (found == placeNames().end()) {
        throw UsageError(concat("work runs on one of ", join(placeNames(), ", "), ", not on \"", name, '"'));
    }
    return static_cast<Launch::Place>(found - placeNames().begin());
}

std::string describePlace(const Launch& launch) {
    if (launch.place == Launch::Place::Ssh) {
        return concat(launch.hostHasSlurm ? "on Slurm at " : "on ", launch.host.name);
    }
    return launch.place == Launch::Place::Slurm ? "on Slurm" : "in the background";
}

std::string thisAccount() {
    std::string machine;
    std::ifstream("/etc/machine-id") >> machine;
    // A laptop's name can change with its network, so that counts only where there is no lasting id.
    std::array<char, 256> hostName{};
    gethostname(hostName.data(), hostName.size() - 1);
    return sha256(concat("statelens ", machine.empty() ? hostName.data() : machine, " ", getuid())).substr(0, 16);
}

void validate(const Launch& launch) {
    // A device of this machine is looked for when the work is submitted.
    if (launch.usesSlurm() || launch.place == Launch::Place::Ssh) {
        requireDeviceName(launch.device);
    }
    if (launch.usesSlurm()) {
        validateSlurm(launch);
    }
    if (launch.place == Launch::Place::Ssh) {
        validateHost(launch.host);
    }
    if (!hasOnly(launch.nameOnHost, "")) {
        throw UsageError(concat('"', launch.nameOnHost, "\" is not a name that StateLens gives to work on a host"));
    }
}

Json toJson(const SshHost& host) {
    return {{"name", host.name}, {"torch", host.torch}, {"folder", host.folder}};
}

SshHost hostFromJson(const Json& json) {
    return {json.at("name"), json.at("torch"), json.at("folder")};
}

Json toJson(const Launch& launch) {
    Json slurm;
    for (const SlurmField& field : slurmFields()) {
        slurm[field.name] = field.text != nullptr ? Json(launch.slurm.*field.text) : Json(launch.slurm.*field.number);
    }
    return {{"on", placeNames().at(static_cast<std::size_t>(launch.place))},
            {"device", launch.device},
            {"threads", launch.threads},
            {"jobs", launch.jobs},
            {"slurm", slurm},
            {"host", toJson(launch.host)},
            {"host-has-slurm", launch.hostHasSlurm},
            {"account", launch.account},
            {"name-on-host", launch.nameOnHost}};
}

Launch launchFromJson(const Json& json) {
    Launch launch{.place = placeNamed(json.at("on")),
                  .device = json.at("device"),
                  .threads = json.at("threads"),
                  .jobs = json.at("jobs"),
                  .host = hostFromJson(json.at("host")),
                  .hostHasSlurm = json.at("host-has-slurm"),
                  .account = json.at("account"),
                  .nameOnHost = json.at("name-on-host")};
    for (const SlurmField& field : slurmFields()) {
        if (field.text != nullptr) {
            json.at("slurm").at(field.name).get_to(launch.slurm.*field.text);
        } else {
            json.at("slurm").at(field.name).get_to(launch.slurm.*field.number);
        }
    }
    return launch;
}

} // namespace statelens
