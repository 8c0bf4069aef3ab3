#pragma once

#include "runners/launch.h"
#include "runners/work.h"

namespace statelens {

/// What a runner knows of some work.
struct WorkStatus {
    bool isActive = false;          ///< something is doing it, or is about to
    std::vector<StageStatus> items; ///< in the order of Work::items()
    /// Why the runner could not ask, such as a host that cannot be reached. The rest is then what was last known.
    std::string doubt;

    std::size_t count(StageState state) const;
    bool isFinished() const { return count(StageState::Done) == items.size(); }
};

Json toJson(const WorkStatus& status, const Work& work);
/// Items that the JSON does not know are waiting.
WorkStatus statusFromJson(const Json& json, const Work& work);

/// How the work was last launched, or nothing if it has only run in the process that asked for it.
std::optional<Launch> storedLaunch(const Work& work);
/// It becomes this account's, and keeps the work's folder on a host that it has had. One in this process removes what
/// was stored.
void storeLaunch(const Work& work, Launch launch);

/// Keeps what a runner has heard, for whoever cannot wait for it to ask again.
void rememberStatus(const Work& work, const WorkStatus& status);
/// What the files here say, with what was last remembered. It starts no process.
WorkStatus knownStatus(const Work& work);

} // namespace statelens
