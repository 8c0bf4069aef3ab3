#pragma once

#include "runners/launch.h"
#include "runners/work.h"

namespace statelens {

/// The statelens-cli beside this program, unless STATELENS_CLI names another.
std::filesystem::path commandLineProgram();

/// Starts a process that does the work in turn and outlives this one, and waits until it has taken it up. Several
/// pieces of work must be of one workspace.
void startDetachedWorker(const std::vector<Work>& all, const Launch& launch);
/// Asks whichever process does the work, on any machine that shares its folder, to stop.
void stopDetachedWork(const Work& work);
/// Whether it has been asked to, and has not yet.
bool isStopping(const Work& work);

/// What such a process does. A study runs the launch's number of stages at once on its device, or on each GPU if that
/// is "auto". While it lasts, each piece shows as having a worker. Throws the first failure once all have had their
/// turn.
void doWork(const std::vector<Work>& all, const Launch& launch, const Task& task);

/// Each GPU for "auto" where there are any, and otherwise the name itself. A missing device is an Error.
std::vector<std::string> devicesFor(const std::string& device);

} // namespace statelens
