#include "runners/slurm.h"

#include "support/files.h"
#include "support/hash.h"
#include "support/process.h"

#include <algorithm>
#include <set>

namespace statelens {

namespace fs = std::filesystem;

namespace {

constexpr int recordVersion = 1;
constexpr std::size_t largestArray = 1000; // Slurm's default limit

/// By job id, the stage of each task.
using Submissions = std::map<std::string, std::vector<std::string>>;

fs::path recordFile(const Workspace& workspace, const std::string& study) {
    return workspace.studies().slurmFolder(study) / "jobs.json";
}

/// Jobs are asked for by name, since Slurm refuses the id of a job that it has forgotten.
std::string jobName(const Workspace& workspace, const std::string& study) {
    return "statelens-" + sha256(fs::weakly_canonical(workspace.studies().slurmFolder(study)).string()).substr(0, 10);
}

/// Nothing if they were submitted from another folder, as in a copy of a workspace.
Submissions readSubmissions(const Workspace& workspace, const std::string& study) {
    Submissions jobs;
    if (fs::exists(recordFile(workspace, study))) {
        readVersionedFile(recordFile(workspace, study), recordVersion, [&](const Json& json) {
            jobs = json.at("name") == jobName(workspace, study) ? json.at("jobs").get<Submissions>() : Submissions();
        });
    }
    return jobs;
}

void writeSubmissions(const Workspace& workspace, const std::string& study, const Submissions& jobs) {
    writeVersionedFile(recordFile(workspace, study), recordVersion,
                       {{"name", jobName(workspace, study)}, {"jobs", jobs}});
}

std::string ask(const std::vector<std::string>& command) {
    const ProcessResult result = runProcess(command);
    if (!result.succeeded) {
        throw Error(concat("Slurm's ", command.front(), " failed: ", result.errors));
    }
    return result.output;
}

/// Such as "412_0".
std::set<std::string> liveTasks(const Workspace& workspace, const std::string& study) {
    const auto tasks = wordsOf(
        ask({"squeue", "--noheader", "--all", "--array", "--name=" + jobName(workspace, study), "--format=%F_%K"}));
    return {tasks.begin(), tasks.end()};
}

std::vector<std::vector<std::string>> arraysOf(const StudyPlan& plan, const std::vector<StageStatus>& statuses) {
    std::map<std::string, std::size_t> depths;
    std::map<std::size_t, std::vector<std::string>> levels;
    for (std::size_t index = 0; index < plan.stages.size(); ++index) {
        const StagePlan& stage = plan.stages[index];
        const StageState state = statuses[index].state;
        if (state == StageState::Done || state == StageState::Running || state == StageState::Queued) {
            continue;
        }
        std::size_t depth = 0;
        for (const std::string& needed : stage.needs()) {
            depth = std::max(depth, depths.contains(needed) ? depths[needed] + 1 : 0);
        }
        levels[depths[stage.key] = depth].push_back(stage.key);
    }
    std::vector<std::vector<std::string>> arrays;
    for (const auto& [depth, keys] : levels) {
        for (std::size_t index = 0; index < keys.size(); ++index) {
            (index % largestArray == 0 ? arrays.emplace_back() : arrays.back()).push_back(keys[index]);
        }
    }
    return arrays;
}

} // namespace

std::string previewSlurm(const Workspace& workspace, const StudyPlan& plan, const SlurmOptions& options) {
    std::vector<std::string> scripts;
    for (const auto& stages : arraysOf(plan, statusesWithSlurm(workspace, plan))) {
        scripts.push_back(concat("# Array ", scripts.size() + 1,
                                 scripts.empty() ? "" : ", submitted with --dependency=afterany on the one before",
                                 "\n", slurmScript(workspace.folder(), plan.name, stages, options)));
    }
    return scripts.empty() ? "# Nothing is left to submit.\n" : join(scripts, "\n");
}

std::vector<std::string> submitToSlurm(const Workspace& workspace, const StudyPlan& plan, const SlurmOptions& options) {
    const auto arrays = arraysOf(plan, statusesWithSlurm(workspace, plan));
    const fs::path folder = workspace.studies().slurmFolder(plan.name);
    Submissions jobs = readSubmissions(workspace, plan.name);
    std::set<std::string> awaited;
    for (const std::string& task : arrays.empty() ? std::set<std::string>() : liveTasks(workspace, plan.name)) {
        awaited.insert(task.substr(0, task.find('_')));
    }
    // A stage that is submitted again belongs to its new task alone.
    for (auto& [id, keys] : jobs) {
        std::ranges::replace_if(
            keys,
            [&](const std::string& key) {
                return std::ranges::any_of(arrays,
                                           [&](const auto& array) { return std::ranges::count(array, key) > 0; });
            },
            "");
        writeSubmissions(workspace, plan.name, jobs);
    }
    workspace.studies().store().clearFailures(plan);
    std::vector<std::string> ids;
    for (const auto& stages : arrays) {
        const fs::path script = folder / concat("array-", ids.size() + 1, ".sh");
        writeFileAtomically(script, slurmScript(workspace.folder(), plan.name, stages, options));
        std::vector<std::string> command{"sbatch", "--parsable", "--job-name=" + jobName(workspace, plan.name),
                                         "--chdir=" + folder.string()};
        if (!awaited.empty()) {
            command.push_back("--dependency=afterany:" + join({awaited.begin(), awaited.end()}, ":"));
        }
        command.push_back(script.string());
        const std::string answer = ask(command);
        awaited = {ids.emplace_back(trim(split(answer, ";").front()))};
        jobs[ids.back()] = stages;
        writeSubmissions(workspace, plan.name, jobs);
    }
    return ids;
}

void cancelOnSlurm(const Workspace& workspace, const std::string& study) {
    if (hasSlurmJobs(workspace, study)) {
        // The pending ones go first, or they would start as the running ones end.
        ask({"scancel", "--name=" + jobName(workspace, study), "--state=PENDING"});
        ask({"scancel", "--name=" + jobName(workspace, study)});
        fs::remove(recordFile(workspace, study));
    }
}

bool hasSlurmJobs(const Workspace& workspace, const std::string& study) {
    return !readSubmissions(workspace, study).empty();
}

std::vector<StageStatus> statusesWithSlurm(const Workspace& workspace, const StudyPlan& plan) {
    const StageStore store = workspace.studies().store();
    const Submissions jobs = readSubmissions(workspace, plan.name);
    if (jobs.empty()) {
        return store.statuses(plan);
    }
    // The queue is read before the stages, so that a task that ends in between is not taken for lost.
    std::optional<std::set<std::string>> live;
    std::string doubt;
    try {
        live = liveTasks(workspace, plan.name);
    } catch (const Error& failure) {
        doubt = concat("submitted, but ", failure.what());
    }
    std::map<std::string, std::string> tasks;
    for (const auto& [id, keys] : jobs) {
        for (std::size_t index = 0; index < keys.size(); ++index) {
            tasks[keys[index]] = concat(id, "_", index);
        }
    }
    const auto isLive = [&](const std::string& key) {
        return tasks.contains(key) && (!live || live->contains(tasks[key]));
    };
    std::vector<StageStatus> statuses = store.statuses(plan);
    for (std::size_t index = 0; index < statuses.size(); ++index) {
        if (const std::string& key = plan.stages[index].key;
            statuses[index].isReady && tasks.contains(key) && !isLive(key)) {
            store.recordFailure(key,
                                concat("its Slurm job ended without a result; see ",
                                       (workspace.studies().slurmFolder(plan.name) / (tasks[key] + ".log")).string()));
        }
    }
    statuses = store.statuses(plan);
    for (std::size_t index = 0; index < statuses.size(); ++index) {
        if (const std::string& key = plan.stages[index].key;
            statuses[index].state == StageState::Waiting && isLive(key)) {
            statuses[index] = {StageState::Queued, doubt.empty() ? "Slurm job " + tasks[key] : doubt};
        }
    }
    if (live && live->empty() && readSubmissions(workspace, plan.name) == jobs) {
        fs::remove(recordFile(workspace, plan.name));
    }
    return statuses;
}

} // namespace statelens
