#include "runners/launch.h"

#include "support/process.h"

namespace statelens {

std::string studyCommandLine(const StudyRequest& request, const Launch& launch,
                             const std::filesystem::path& workspace) {
    const std::string target = request.spec.is_null() ? request.target : concat("./", request.name, ".json");
    std::vector<std::string> words{"statelens-cli", "study", "run", target};
    const auto add = [&](const char* flag, const std::string& value) {
        if (!value.empty() && value != "0") {
            words.insert(words.end(), {flag, value});
        }
    };
    add("--data", request.data);
    add("--dev", request.dev);
    add("--scale", request.scale == StudyRequest().scale ? "" : request.scale);
    add("--model", request.model);
    add("--replicates", concat(request.replicates));
    add("--keep", request.keep);
    add("--name", request.name);
    add("--workspace", workspace);
    add("--on", std::array{"", "background", "slurm"}.at(static_cast<std::size_t>(launch.place)));
    if (launch.place == Launch::Place::Slurm) {
        add("--partition", launch.slurm.partition);
        add("--account", launch.slurm.account);
        add("--gpus", concat(launch.slurm.gpus));
        add("--cpus", concat(launch.slurm.cpus));
        add("--memory", launch.slurm.memory);
        add("--time", launch.slurm.time);
    }
    const std::string writesSpec =
        request.spec.is_null() ? ""
                               : concat("printf %s ", shellWord(request.spec.dump()), " > ", shellWord(target), "\n");
    return writesSpec + shellCommand(words);
}

} // namespace statelens
