#include "runners/slurm/slurm_jobs.h"

#include "hub/model_hub.h"
#include "runners/slurm/slurm_script.h"
#include "support/files.h"
#include "support/hash.h"

#include <sys/stat.h>
#include <unistd.h>

#include "training/adapter_base.h"
#include <algorithm>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr int jobsVersion = 1;
constexpr std::size_t largestArray = 1000; // Slurm's default limit
/// One answer without a job proves nothing, and NFS can hide a finished stage's files for a minute.
constexpr std::int64_t secondsUntilLost = 90;

/// The file jobs.json, which says what was submitted.
class Submissions {
public:
    /// There are none if they were submitted from another folder, as in a copy of a workspace.
    explicit Submissions(const Work& work)
        : folder(work.launchFolder() / "slurm"),
          jobName("statelens-" + sha256(fs::weakly_canonical(folder).string()).substr(0, 10)) {
        if (fs::exists(file())) {
            readVersionedFile(file(), jobsVersion, [&](const Json& json) {
                if (json.at("name") == jobName) {
                    json.at("jobs").get_to(keysByJob);
                    json.value("unlisted-since", Json::object()).get_to(unlistedSince);
                }
            });
        }
    }

    void write() const {
        writeVersionedFile(file(), jobsVersion,
                           {{"name", jobName}, {"jobs", keysByJob}, {"unlisted-since", unlistedSince}});
    }
    void remove() const { removeAll(file()); }

    /// With PrivateData, squeue hides a user's jobs from all others.
    bool areOfThisUser() const {
        struct stat status {};
        return stat(file().c_str(), &status) == 0 && status.st_uid == getuid();
    }

    const QueueAnswer& ask(SlurmQueue& queue, const Task& task) const {
        std::set<std::string> ids;
        for (const auto& [id, keys] : keysByJob) {
            ids.insert(id);
        }
        return queue.ask(jobName, ids, task);
    }

    /// By an item's key, its task, such as "412_0".
    std::map<std::string, std::string> tasks() const {
        std::map<std::string, std::string> byKey;
        for (const auto& [id, keys] : keysByJob) {
            for (std::size_t index = 0; index < keys.size(); ++index) {
                byKey[keys[index]] = concat(id, "_", index);
            }
        }
        return byKey;
    }

    /// An item that is submitted again belongs to its new task alone.
    void forget(const std::vector<std::string>& keys) {
        for (auto& [earlier, itsKeys] : keysByJob) {
            std::ranges::replace_if(
                itsKeys, [&](const std::string& key) { return std::ranges::count(keys, key) > 0; }, "");
        }
        write();
    }

    fs::path folder;
    std::string jobName;
    std::map<std::string, std::vector<std::string>> keysByJob;
    /// By task, the time since which Slurm has not listed it as live, although its item has no result.
    std::map<std::string, std::int64_t> unlistedSince;

private:
    fs::path file() const { return folder / "jobs.json"; }
};

/// An array for each depth of the items that are neither done nor have a live task.
std::vector<std::vector<std::string>> arraysOf(const Work& work, const std::set<std::string>& queued) {
    const std::vector<WorkItem> items = work.items();
    const std::vector<StageStatus> statuses = work.statuses();
    std::map<std::string, std::size_t> depths;
    std::map<std::size_t, std::vector<std::string>> levels;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const StageState state = statuses[index].state;
        // One that runs without a task may be saving its checkpoint after a cancellation, so it gets a task too.
        const bool isUnderWay = state == StageState::Waiting || state == StageState::Running;
        if (state == StageState::Done || (isUnderWay && queued.contains(items[index].key))) {
            continue;
        }
        std::size_t depth = 0;
        for (const std::string& needed : items[index].needs) {
            depth = std::max(depth, depths.contains(needed) ? depths[needed] + 1 : 0);
        }
        depths[items[index].key] = depth;
        levels[depth].push_back(items[index].key);
    }
    std::vector<std::vector<std::string>> arrays;
    for (const auto& [depth, keys] : levels) {
        for (std::size_t index = 0; index < keys.size(); ++index) {
            if (index % largestArray == 0) {
                arrays.emplace_back();
            }
            arrays.back().push_back(keys[index]);
        }
    }
    return arrays;
}

/// By an item's key, its task if that waits or runs now.
std::map<std::string, std::string> liveTasks(const Submissions& submissions, const Task& task) {
    std::map<std::string, std::string> tasks = submissions.tasks();
    if (!tasks.empty()) {
        SlurmQueue queue;
        const QueueAnswer& answer = submissions.ask(queue, task);
        if (!answer.failure.empty()) {
            throw Error(answer.failure);
        }
        std::erase_if(tasks, [&](const auto& entry) { return !answer.isLive(entry.second); });
    }
    return tasks;
}

/// What is wrong with the submitter is better told now than by every task, after its wait in the queue.
void prepareForNodes(const Work& work, const Launch& launch, const Task& task) {
    if (launch.slurm.gpus > 0 || launch.device.starts_with("cuda")) {
        if (const std::string cause = whyNoCudaLibraries(); !cause.empty()) {
            throw Error("the jobs could not use their GPUs, because " + cause);
        }
    }
    const std::vector<WorkItem> items = work.items();
    const std::vector<StageStatus> statuses = work.statuses();
    std::set<std::string> models;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (!items[index].startsFromItem && !isTiny(items[index].inputs.model) &&
            statuses[index].state != StageState::Done) {
            models.insert(items[index].inputs.model);
        }
    }
    for (const std::string& model : models) {
        const RunFolder run(model);
        baseFolderOf(run.exists() ? run.model() : locateWholeModel(model, task), ModelFiles::All, task);
    }
}

/// Records a failure for each ready item whose task has surely ended.
void noteLostTasks(const Work& work, const Submissions& asked, const QueueAnswer& answer) {
    const std::vector<WorkItem> items = work.items();
    const std::vector<StageStatus> statuses = work.statuses();
    const std::map<std::string, std::string> tasks = asked.tasks();
    Submissions present(work);
    // Someone has submitted again while squeue was being asked.
    if (present.keysByJob != asked.keysByJob) {
        return;
    }
    const std::int64_t now = std::time(nullptr);
    std::map<std::string, std::int64_t> unlisted;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const auto found = tasks.find(items[index].key);
        if (!statuses[index].isReady || found == tasks.end() || answer.isLive(found->second)) {
            continue;
        }
        const std::string& task = found->second;
        unlisted[task] = present.unlistedSince.contains(task) ? present.unlistedSince[task] : now;
        if (answer.hasFailed(task) || now - unlisted[task] >= secondsUntilLost) {
            work.recordFailure(items[index].key,
                               concat("its Slurm job ended without a result",
                                      answer.hasFailed(task) ? concat(" (", answer.states.at(task), ")") : "", "; see ",
                                      (asked.folder / (task + ".log")).string()));
        }
    }
    if (std::exchange(present.unlistedSince, unlisted) != unlisted) {
        present.write();
    }
}

} // namespace

std::string previewSlurm(const Work& work, const Launch& launch) {
    const std::vector<WorkItem> items = work.items();
    const WorkStatus status = knownStatus(work);
    std::set<std::string> queued;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (status.items[index].state == StageState::Queued || status.items[index].state == StageState::Running) {
            queued.insert(items[index].key);
        }
    }
    std::vector<std::string> scripts;
    for (const auto& keys : arraysOf(work, queued)) {
        scripts.push_back(concat("# Array ", scripts.size() + 1,
                                 scripts.empty() ? "" : ", submitted with --dependency=afterany on the one before",
                                 "\n", slurmScript(work, keys, launch)));
    }
    return scripts.empty() ? "# Nothing is left to submit.\n" : join(scripts, "\n");
}

std::vector<std::string> submitToSlurm(const Work& work, const Launch& launch, const Task& task) {
    prepareForNodes(work, launch, task);
    Submissions submissions(work);
    std::map<std::string, std::string> live = liveTasks(submissions, task);
    std::set<std::string> queued;
    for (const auto& [key, itsTask] : live) {
        queued.insert(key);
    }
    const auto arrays = arraysOf(work, queued);
    // A blocked item's old task would only wait for a parent that now comes after it.
    std::vector<std::string> cancellation{"scancel"};
    for (const auto& keys : arrays) {
        for (const std::string& key : keys) {
            if (const auto old = live.extract(key)) {
                cancellation.push_back(old.mapped());
            }
        }
        // Old tasks are forgotten before their failures are, or whoever polls meanwhile would record those again.
        submissions.forget(keys);
    }
    if (cancellation.size() > 1) {
        runSlurmCommand(cancellation, task);
    }
    std::set<std::string> awaited;
    for (const auto& [key, itsTask] : live) {
        awaited.insert(itsTask.substr(0, itsTask.find('_')));
    }
    work.clearFailures();
    std::vector<std::string> ids;
    for (const auto& keys : arrays) {
        const fs::path script = submissions.folder / concat("array-", ids.size() + 1, ".sh");
        writeFileAtomically(script, slurmScript(work, keys, launch));
        std::vector<std::string> command{"sbatch", "--parsable", "--job-name=" + submissions.jobName,
                                         "--chdir=" + submissions.folder.string()};
        std::ranges::move(sbatchOptions(launch.slurm, keys.size()), std::back_inserter(command));
        if (!awaited.empty()) {
            command.push_back("--dependency=afterany:" + join({awaited.begin(), awaited.end()}, ":"));
        }
        command.push_back(script.string());
        const std::string answer = runSlurmCommand(command, {});
        ids.emplace_back(trim(split(answer, ";").front()));
        awaited = {ids.back()};
        submissions.keysByJob[ids.back()] = keys;
        submissions.write();
    }
    return ids;
}

void forgetEndedSlurmJobs(const Work& work, const Task& task) {
    const Submissions submissions(work);
    try {
        if (!submissions.keysByJob.empty() && liveTasks(submissions, task).empty()) {
            submissions.remove();
        }
    } catch (const Error&) {
        // Where Slurm cannot be asked, its jobs are never taken for lost either.
    }
}

void cancelOnSlurm(const Work& work, const Task& task) {
    if (const Submissions submissions(work); !submissions.keysByJob.empty()) {
        // The pending ones go first, or they would start as the running ones end.
        runSlurmCommand({"scancel", "--name=" + submissions.jobName, "--state=PENDING"}, task);
        runSlurmCommand({"scancel", "--name=" + submissions.jobName}, task);
        submissions.remove();
    }
}

WorkStatus statusWithSlurm(const Work& work, SlurmQueue& queue, const Task& task) {
    const Submissions submissions(work);
    WorkStatus status{.items = work.statuses()};
    if (submissions.keysByJob.empty()) {
        return status;
    }
    if (status.isFinished()) {
        if (submissions.areOfThisUser()) {
            submissions.remove();
        }
        return status;
    }
    // The queue is read before the stages, so that a task that ends in between is not taken for lost.
    const QueueAnswer& answer = submissions.ask(queue, task);
    if (answer.failure.empty() && submissions.areOfThisUser() && !work.hasWorker()) {
        noteLostTasks(work, submissions, answer);
    }
    status = {.items = work.statuses(), .doubt = answer.failure};
    const std::vector<WorkItem> items = work.items();
    const std::map<std::string, std::string> tasks = submissions.tasks();
    for (std::size_t index = 0; index < items.size(); ++index) {
        const auto found = tasks.find(items[index].key);
        if (status.items[index].state == StageState::Waiting && found != tasks.end()) {
            const bool isListed = answer.isLive(found->second) || !answer.failure.empty();
            status.items[index] = {StageState::Queued,
                                   concat("Slurm job ", found->second,
                                          isListed ? "" : ", which is not in the queue; waiting for its result")};
        }
    }
    return status;
}

std::optional<Launch> launchOfFormat1(const Work& work) {
    const fs::path script = work.launchFolder() / "slurm" / "array-1.sh";
    if (!fs::exists(script) || Submissions(work).keysByJob.empty()) {
        return std::nullopt;
    }
    return Launch{.place = Launch::Place::Slurm, .slurm = optionsInScript(readFile(script))};
}

} // namespace statelens
