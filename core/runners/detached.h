#pragma once

#include "workspace/workspace.h"

namespace statelens {

/// The statelens-cli beside this program, unless STATELENS_CLI names another.
std::filesystem::path commandLineProgram();

/// Starts a process that works through these runs and studies, by their ids, and outlives this one.
void startDetachedWorker(const Workspace& workspace, const std::vector<std::string>& ids,
                         const std::string& device = "auto", std::int64_t stagesAtOnce = 1);
/// Asks whichever process works on the job, on any machine that shares the workspace, to stop.
void stopDetachedWork(const Workspace& workspace, const std::string& id);

/// What such a process does. A study runs `stagesAtOnce` stages on the device, or on each GPU if `device` is "auto".
/// While it lasts, each job shows as having a worker. Throws the first failure once all have had their turn.
void workOnJobs(const Workspace& workspace, const std::vector<std::string>& ids, const std::string& device,
                const Task& task, std::int64_t stagesAtOnce = 1);

/// Each GPU for "auto" where there are any, and otherwise the one device.
std::vector<std::string> devicesFor(const std::string& device);

} // namespace statelens
