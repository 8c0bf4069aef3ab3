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
    removeAll(run.model() / "config.json");
    removeAll(run.model());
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
        // Another study may be training the same stage on this machine.
        if (isLocked(item.folder / "lock")) {
            continue;
        }
        bringFiles(item, reply.at("files").value(item.key, Json::object()));
        noteWeights(item, status.items[index], reply.at("weights").at(item.key));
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
        if (!isResultFile(name) || (isMetric && fs::exists(file)) || (takesOnlyMetrics && !isMetric)) {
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
    if (!before) {
        return;
    }
    RemoteWeights now{toJson(launch_.host), launch_.account,      pathThere(item.run.path()),
                      weights.at("bytes"),  before->fetchedStamp, before->isFinal};
    // Weights that were fetched while the run trained must not pass for those that its record and its metrics tell of.
    const bool isStale = item.run.modelSaved() && !now.isFinal && now.fetchedStamp != weights.at("stamp") &&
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
    const Json weights = connection.ask({{"do", "weights"}, {"path", remote.path}}, task);
    if (weights.at("bytes") == 0 || (run.isFinished() && weights.at("finished") == false)) {
        throw FileError(run.path(), "has no weights on its host: none are saved yet, or its study did not keep them");
    }
    const fs::path partial = run.path() / concat(".partial-model-", gettid());
    try {
        for (const auto& [name, size] : weights.at("files").get<FileSizes>()) {
            if (staysBelow(name)) {
                connection.get(fs::path(remote.path) / "model" / name, partial / name, task);
            }
        }
        remote.fetchedStamp = weights.at("stamp");
        remote.isFinal = weights.at("finished");
        removeModel(run);
        writeRemoteWeights(run, remote);
        fs::rename(partial, run.model());
    } catch (const std::exception&) {
        removeAll(partial);
        throw;
    }
}

} // namespace statelens
