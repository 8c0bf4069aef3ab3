// The half of RemoteWork that brings results here.

#include "runners/ssh/remote_work.h"
#include "runners/ssh/run_files.h"
#include "support/files.h"
#include "workspace/remote_weights.h"

#include <unistd.h>

namespace statelens {
namespace fs = std::filesystem;
namespace {

/// A run that finished on this machine is never replaced by the host's copy of it.
bool wasFinishedHere(const RunFolder& run) {
    return run.isFinished() && !fs::exists(run.remoteWeights());
}

void removeModel(const RunFolder& run) {
    // The configuration marks the folder as whole, so it goes first.
    removeAll(configurationIn(run.model()));
    removeAll(run.model());
}

void replaceModel(const RunFolder& run, const fs::path& there, const FileSizes& files, Connection& connection,
                  const Task& task) {
    const fs::path partial = run.path() / concat(".partial-model-", gettid());
    try {
        for (const auto& [name, size] : files) {
            if (staysBelow(name)) {
                connection.get(there / name, partial / name, task);
            }
        }
        removeModel(run);
        fs::rename(partial, run.model());
    } catch (const std::exception&) {
        removeAll(partial);
        throw;
    }
}

} // namespace

WorkStatus RemoteWork::bringResults() const {
    const std::vector<WorkItem> items = work_.items();
    const std::vector<StageStatus> here = work_.statuses();
    std::set<std::string> complete;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (here[index].state == StageState::Done) {
            complete.insert(items[index].key);
        }
    }
    const Json reply = pollThere(complete);
    WorkStatus status = statusFromJson(reply.at("status"), work_);
    for (std::size_t index = 0; index < items.size(); ++index) {
        const WorkItem& item = items[index];
        const Json& weights = reply.at("weights").at(item.key);
        // Another study may be training the same stage on this machine, or may have taken it further.
        if (isLocked(item.folder / "lock")) {
            continue;
        }
        if (item.run.isFinished() || !isAhead(item.run, weights)) {
            bringFiles(item, reply.at("files").value(item.key, Json::object()));
            noteWeights(item, status.items[index], weights);
        }
        if (status.items[index].state != StageState::Failed) {
            work_.clearFailure(item.key);
        } else if (here[index].message != status.items[index].message) {
            work_.recordFailure(item.key, status.items[index].message);
        }
    }
    return status;
}

void RemoteWork::bringFiles(const WorkItem& item, const Json& listing) const {
    const bool takesOnlyMetrics = wasFinishedHere(item.run);
    std::vector<fs::path> records;
    for (const auto& [name, size] : listing.get<FileSizes>()) {
        const fs::path file = item.folder / name;
        const bool isMetric = name.starts_with("metrics/");
        if (!isResultFile(name) || (isMetric && fs::exists(file) && fs::file_size(file) >= size) ||
            (takesOnlyMetrics && !isMetric)) {
            continue;
        }
        if (file.filename() == "run.json") {
            records.push_back(file);
        } else if (fs::exists(file) && fs::file_size(file) == size) {
            continue;
        } else if (file.extension() == ".jsonl") {
            // It is marked first, so that a cut connection cannot leave the host's log beside this machine's weights.
            adopt(item);
            connection_.getLog(pathThere(file), file, task_);
        } else {
            connection_.get(pathThere(file), file, task_);
        }
    }
    for (const fs::path& file : records) {
        const std::string text = withInputs(connection_.getText(pathThere(file), task_), item.inputs);
        if (!fs::exists(file) || readFile(file) != text) {
            adopt(item);
            writeFileAtomically(file, text);
        }
    }
}

/// Makes the run folder a copy of the host's. What training left in it on this machine is out of date from then on.
void RemoteWork::adopt(const WorkItem& item) const {
    if (!fs::exists(item.run.remoteWeights())) {
        removeAll(item.run.checkpoint());
        removeAll(item.run.earlierCheckpoint());
        removeModel(item.run);
        writeRemoteWeights(item.run, {});
    }
}

void RemoteWork::noteWeights(const WorkItem& item, const StageStatus& status, const Json& weights) const {
    const std::optional<RemoteWeights> before = readRemoteWeights(item.run);
    // A stage that was finished on another host still has its weights there.
    if (!before ||
        (before->bytes > 0 && weights.at("bytes") == 0 && item.run.isFinished() && !isOnThisHost(*before, item.run))) {
        return;
    }
    RemoteWeights now{toJson(launch_.host), launch_.account,      pathThere(item.run.path()),
                      weights.at("bytes"),  before->fetchedStamp, before->isFinal};
    // Weights that were fetched while the run trained must not pass for those that its record and its metrics tell of.
    const bool isStale = item.run.modelSaved() && !now.isFinal && weights.at("stamp") != now.fetchedStamp &&
                         (status.state != StageState::Running || item.run.isFinished());
    if (isStale) {
        removeModel(item.run);
    }
    now.isFinal = now.isFinal || (!isStale && item.run.modelSaved() && item.run.isFinished());
    if (now != before) {
        writeRemoteWeights(item.run, now);
    }
    if (isStale && now.bytes > 0) {
        bringWeights(item.run, connection_, task_);
    }
}

void bringWeights(const RunFolder& run, Connection& connection, const Task& task) {
    RemoteWeights remote = readRemoteWeights(run).value();
    const Json question{{"do", "weights"}, {"path", remote.path}};
    Json weights = connection.ask(question, task);
    if (weights.at("bytes") == 0 || (run.isFinished() && weights.at("finished") == false)) {
        remote.bytes = 0;
        writeRemoteWeights(run, remote);
        throw FileError(run.path(), "has no weights on its host: none are saved yet, or its study did not keep them");
    }
    while (!run.modelSaved() || weights.at("stamp") != remote.fetchedStamp) {
        replaceModel(run, fs::path(remote.path) / "model", weights.at("files"), connection, task);
        remote.fetchedStamp = weights.at("stamp");
        writeRemoteWeights(run, remote);
        // If the run has ended meanwhile with other weights, nothing else would come to replace these.
        weights = connection.ask(question, task);
        if (weights.at("finished") == false || weights.at("bytes") == 0) {
            break;
        }
    }
    remote.isFinal = weights.at("finished") == true && (weights.at("stamp") == remote.fetchedStamp);
    writeRemoteWeights(run, remote);
}

} // namespace statelens
