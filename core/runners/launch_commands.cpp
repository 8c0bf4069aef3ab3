#include "runners/launch_commands.h"

#include "studies/presets.h"
#include "support/process.h"

namespace statelens {
namespace {

std::string flag(const std::string& name, const std::string& value) {
    return value.empty() || value == "0" ? "" : concat(" --", name, " ", shellWord(value));
}

} // namespace

std::string launchFlags(const Launch& launch) {
    if (launch.place == Launch::Place::Here) {
        return "";
    }
    std::string flags = flag("on", placeNames().at(static_cast<std::size_t>(launch.place)));
    if (launch.place == Launch::Place::Ssh) {
        flags += flag("host", launch.host.name) + flag("torch", launch.host.torch) +
                 flag("remote-folder", launch.host.folder);
        flags += launch.hostHasSlurm ? " --slurm" : "";
    }
    for (const SlurmField& field : slurmFields()) {
        flags += launch.usesSlurm() ? flag(field.name, field.valueIn(launch.slurm)) : "";
    }
    return flags;
}

std::string studyCommandLine(const StudyRequest& request, const Launch& launch,
                             const std::filesystem::path& workspace) {
    const std::string target = request.spec.is_null() ? request.target : concat("./", request.name, ".json");
    const std::string writesSpec =
        request.spec.is_null() ? ""
                               : concat("printf %s ", shellWord(request.spec.dump()), " > ", shellWord(target), "\n");
    return concat(writesSpec, "statelens-cli study run ", shellWord(target), flag("data", request.data),
                  flag("dev", request.dev), flag("scale", request.scale == scaleNames().front() ? "" : request.scale),
                  flag("model", request.model), flag("replicates", concat(request.replicates)),
                  flag("lora-rank", concat(request.loraRank)), flag("keep", request.keep), flag("name", request.name),
                  flag("workspace", workspace), flag("device", launch.device == "auto" ? "" : launch.device),
                  launchFlags(launch));
}

} // namespace statelens
