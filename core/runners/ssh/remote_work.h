#pragma once

#include "runners/ssh/connection.h"
#include "runners/work_status.h"
#include "workspace/remote_weights.h"

#include <set>

namespace statelens {

/// Some work, and its twin on a host. The twin's folder is laid out like the work's own: as a workspace for a study,
/// and as a run folder for a single run.
class RemoteWork {
public:
    RemoteWork(const Work& work, const Launch& launch, Connection& connection, const Task& task)
        : work_(work), launch_(launch), connection_(connection), task_(task) {}

    /// Gives the host what it lacks: the plan, the data, models that are folders, and what has been done here already.
    void send() const;
    /// Asks for the status, and brings the new results here.
    WorkStatus bringResults() const;
    /// A request about the twin.
    Json request(const char* action) const;

private:
    std::filesystem::path folderThere() const;
    /// Of a file or folder of the work.
    std::filesystem::path pathThere(const std::filesystem::path& here) const;
    bool isOnThisHost(const RemoteWeights& weights, const RunFolder& run) const;
    Json pollThere(const std::set<std::string>& complete) const;

    /// Whether the run has got further on this machine than the host's, of which `there` is the description.
    static bool isAhead(const RunFolder& run, const Json& there);

    std::map<std::string, RunInputs> sendInputs(Warnings& warnings) const;
    std::filesystem::path sendData(const std::filesystem::path& file, Warnings& warnings) const;
    std::string sendModel(const std::string& model) const;
    void sendDefinition(const std::map<std::string, RunInputs>& inputs, const Warnings& warnings) const;
    void sendRun(const WorkItem& item, const RunInputs& inputs) const;
    void sendMissingResults(const WorkItem& item, const Json& listing) const;
    void sendWeights(const RunFolder& run) const;

    void bringFiles(const WorkItem& item, const Json& listing) const;
    void adopt(const WorkItem& item) const;
    void noteWeights(const WorkItem& item, const StageStatus& status, const Json& weights) const;

    const Work& work_;
    const Launch& launch_;
    Connection& connection_;
    const Task& task_;
};

/// Replaces the run's model by the one on its host.
void bringWeights(const RunFolder& run, Connection& connection, const Task& task);

} // namespace statelens
