#include "runners/slurm_script.h"

#include "runners/detached.h"
#include "support/process.h"

#include <algorithm>

namespace statelens {
namespace {

std::string directive(const std::string& name, const std::string& value) {
    const auto isPlain = [](char letter) {
        return std::isalnum(letter, std::locale::classic()) || contains("_-.,:", {&letter, 1});
    };
    if (!std::ranges::all_of(value, isPlain)) {
        throw UsageError(concat("Slurm's ", name, " may hold only letters, digits and _-.,: and not \"", value, '"'));
    }
    return value.empty() ? "" : concat("#SBATCH --", name, "=", value, "\n");
}

} // namespace

std::string slurmScript(const std::filesystem::path& workspace, const std::string& study,
                        const std::vector<std::string>& stages, const SlurmOptions& options) {
    return concat(
        "#!/bin/bash\n", directive("array", concat("0-", stages.size() - 1)), directive("partition", options.partition),
        directive("account", options.account), directive("gres", options.gpus > 0 ? concat("gpu:", options.gpus) : ""),
        directive("cpus-per-task", options.cpus > 0 ? concat(options.cpus) : ""), directive("mem", options.memory),
        directive("time", options.time),
        "#SBATCH --signal=B:USR2@90\n#SBATCH --requeue\n#SBATCH --open-mode=append\n#SBATCH --output=%A_%a.log\n\n",
        "stages=(", join(stages, " "), ")\n", "trap 'warned=1; kill -USR2 $worker' USR2\n",
        shellWord(commandLineProgram().string()), " study stage --workspace ", shellWord(workspace.string()),
        R"( --threads "${SLURM_CPUS_PER_TASK:-1}" --stage "${stages[$SLURM_ARRAY_TASK_ID]}" -- )", shellWord(study),
        R"( &
worker=$!
# A trapped signal ends a wait early.
until wait $worker; status=$?; ! kill -0 $worker 2>/dev/null; do :; done
if [[ -n $warned && $status != 0 ]]; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit $status
)");
}

} // namespace statelens
