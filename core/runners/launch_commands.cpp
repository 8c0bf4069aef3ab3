#include "runners/launch_commands.h"

#include "support/process.h"

namespace statelens {

std::string launchFlags(const Launch& launch) {
    if (launch.place == Launch::Place::Here) {
        return "";
    }
    std::string flags = shellFlag("on", placeNames().at(static_cast<std::size_t>(launch.place)));
    if (launch.place == Launch::Place::Ssh) {
        flags += shellFlag("host", launch.host.name) + shellFlag("torch", launch.host.torch) +
                 shellFlag("remote-folder", launch.host.folder);
        flags += launch.hostHasSlurm ? " --slurm" : "";
    }
    for (const SlurmField& field : slurmFields()) {
        flags += launch.usesSlurm() ? shellFlag(field.name, field.valueIn(launch.slurm)) : "";
    }
    return flags;
}

std::string studyCommandLine(const StudyRequest& request, const Launch& launch,
                             const std::filesystem::path& workspace) {
    return concat(commandFor(request), shellFlag("workspace", workspace),
                  shellFlag("device", launch.device == "auto" ? "" : launch.device), launchFlags(launch));
}

} // namespace statelens
