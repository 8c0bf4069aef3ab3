#include "runners/slurm/slurm_script.h"

#include "hub/model_hub.h"
#include "runners/detached.h"
#include "support/process.h"

namespace statelens {
namespace {

/// The command that a task runs, as words of the script.
std::string taskCommand(const Work& work, const Launch& launch) {
    // A task that was given a GPU must fail without it, and never train on the processor in its place.
    const std::string device = launch.device == "auto" && launch.slurm.gpus > 0 ? "cuda" : launch.device;
    const std::string effort = concat("--device ", shellWord(device), R"( --threads "${SLURM_CPUS_PER_TASK:-1}" )");
    const std::string program = shellWord(commandLineProgram());
    if (!work.isStudy()) {
        return concat(program, " work ", effort, shellCommand(work.arguments()));
    }
    return concat(program, " study stage --workspace ", shellWord(work.workspace().folder()), " --wait ", effort,
                  R"(--stage "${stages[$SLURM_ARRAY_TASK_ID]}" -- )", shellWord(work.plan().name));
}

/// A cluster may hand none of the submitter's variables on, and its nodes often have no network.
std::string exportedVariables() {
    std::string lines = concat("export HF_HUB_OFFLINE=1 HF_HUB_CACHE=", shellWord(hubCacheFolder()), "\n");
    if (const char* torch = std::getenv("STATELENS_TORCH")) {
        lines += concat("export STATELENS_TORCH=", shellWord(torch), "\n");
    }
    return lines;
}

} // namespace

std::vector<std::string> sbatchOptions(const SlurmOptions& options, std::size_t tasks) {
    std::vector<std::string> words;
    const auto add = [&](const char* name, const std::string& value) {
        if (!value.empty()) {
            words.push_back(concat("--", name, "=", value));
        }
    };
    add("array", concat("0-", tasks - 1, options.arrayLimit > 0 ? concat("%", options.arrayLimit) : ""));
    add("partition", options.partition);
    add("account", options.account);
    add("qos", options.qos);
    add("constraint", options.constraint);
    add("gres",
        options.gpus > 0 ? concat("gpu:", options.gpuType, options.gpuType.empty() ? "" : ":", options.gpus) : "");
    add("cpus-per-task", options.cpus > 0 ? concat(options.cpus) : "");
    add("mem", options.memory);
    add("time", options.time);
    words.insert(words.end(), {"--signal=B:USR2@90", "--requeue", "--open-mode=append", "--output=%A_%a.log"});
    return words;
}

std::string slurmScript(const Work& work, const std::vector<std::string>& keys, const Launch& launch) {
    return concat("#!/bin/bash\n#SBATCH ", join(sbatchOptions(launch.slurm, keys.size()), "\n#SBATCH "), "\n\n",
                  exportedVariables(), "stages=(", join(keys, " "), ")\n",
                  R"script(task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
again=
# USR2 warns of the time limit. TERM comes with pre-emption, and also with scancel, which must not requeue.
trap 'again=1; kill -USR2 $worker' USR2
trap 'kill -USR2 $worker; timeout 10 scontrol show job "$task" | grep -q "PreemptTime=[0-9]" && again=1' TERM
)script",
                  taskCommand(work, launch), R"script( &
worker=$!
# A trapped signal ends a wait early.
until wait $worker; status=$?; ! kill -0 $worker 2>/dev/null; do :; done
if [[ -n $again && $status != 0 ]]; then
    scontrol requeue "$task"
fi
exit $status
)script");
}

SlurmOptions optionsInScript(const std::string& script) {
    const auto valueOf = [&](const char* name) {
        const std::vector<std::string_view> around = split(script, concat("\n#SBATCH --", name, "="));
        return around.size() > 1 ? std::string(split(around[1], "\n").front()) : "";
    };
    return {.partition = valueOf("partition"),
            .account = valueOf("account"),
            .memory = valueOf("mem"),
            .time = valueOf("time"),
            .gpus = std::atoi(replaced(valueOf("gres"), "gpu:", "").c_str()),
            .cpus = std::atoi(valueOf("cpus-per-task").c_str())};
}

} // namespace statelens
