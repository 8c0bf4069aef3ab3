#include "runners/work_status.h"

#include "runners/slurm/slurm_jobs.h"
#include "support/files.h"
#include "workspace/stored_files.h"

#include <algorithm>

namespace statelens {
namespace fs = std::filesystem;
namespace {

fs::path launchFile(const Work& work) {
    return work.launchFolder() / "launch.json";
}

fs::path statusFile(const Work& work) {
    return work.launchFolder() / "status.json";
}

StageState stageStateNamed(const std::string& name) {
    using enum StageState;
    for (const StageState state : {Queued, Running, Failed, Blocked, Done}) {
        if (nameOf(state) == name) {
            return state;
        }
    }
    return Waiting;
}

/// The files here cannot tell that an item is in a queue. Nor can they tell that it runs on a host, or that it is done
/// there and has only left its weights behind.
bool isNews(const StageStatus& remembered, const StageStatus& here, bool isOnHost) {
    if (here.state != StageState::Waiting) {
        return false;
    }
    return remembered.state == StageState::Queued ||
           (isOnHost && (remembered.state == StageState::Running || remembered.state == StageState::Done));
}

} // namespace

std::size_t WorkStatus::count(StageState state) const {
    return std::ranges::count(items, state, &StageStatus::state);
}

Json toJson(const WorkStatus& status, const Work& work) {
    Json items = Json::object();
    for (const WorkItem& item : work.items()) {
        const StageStatus& one = status.items.at(items.size());
        items[item.key] = {{"state", nameOf(one.state)}, {"message", one.message}};
    }
    return {{"active", status.isActive}, {"doubt", status.doubt}, {"items", items}};
}

WorkStatus statusFromJson(const Json& json, const Work& work) {
    WorkStatus status{json.at("active"), {}, json.at("doubt")};
    for (const WorkItem& item : work.items()) {
        const Json known = json.at("items").value(item.key, Json::object());
        status.items.push_back({stageStateNamed(known.value("state", "")), known.value("message", "")});
    }
    return status;
}

std::optional<Launch> storedLaunch(const Work& work) {
    if (!fs::exists(launchFile(work))) {
        return launchOfFormat1(work);
    }
    Launch launch;
    try {
        readVersionedFile(launchFile(work), stored::version, [&](const Json& json) { launch = launchFromJson(json); });
        validate(launch);
    } catch (const UsageError& failure) {
        throw FileError(launchFile(work), concat("is damaged: ", failure.what()));
    }
    return launch;
}

void storeLaunch(const Work& work, Launch launch) {
    const std::optional<Launch> before = storedLaunch(work);
    launch.account = thisAccount();
    if (!before || !isSamePlace(*before, launch)) {
        removeAll(statusFile(work));
    }
    if (before && before->host.name == launch.host.name && launch.nameOnHost.empty()) {
        launch.nameOnHost = before->nameOnHost;
    }
    if (launch.place == Launch::Place::Here) {
        removeAll(launchFile(work));
    } else {
        writeVersionedFile(launchFile(work), stored::version, toJson(launch));
    }
}

void rememberStatus(const Work& work, const WorkStatus& status) {
    // The work may have been deleted while its host was being waited for.
    if (!fs::exists(work.launchFolder())) {
        return;
    }
    Json json{{"version", stored::version}};
    json.update(toJson(status, work));
    // The window reads the whole workspace again whenever a file changes.
    const std::string text = toJsonLine(json);
    if (!fs::exists(statusFile(work)) || readFile(statusFile(work)) != text) {
        requireReplaceable(statusFile(work), stored::version);
        writeFileAtomically(statusFile(work), text);
    }
}

WorkStatus knownStatus(const Work& work) {
    WorkStatus status{work.hasWorker(), work.statuses()};
    const std::optional<Launch> launch = storedLaunch(work);
    if (!launch || launch->place == Launch::Place::Background) {
        return status;
    }
    // Format 1 remembered nothing, so its jobs count as live until Slurm has been asked.
    WorkStatus remembered{.isActive = !fs::exists(launchFile(work)), .items = status.items};
    if (fs::exists(statusFile(work))) {
        readVersionedFile(statusFile(work), stored::version,
                          [&](const Json& json) { remembered = statusFromJson(json, work); });
    }
    for (std::size_t index = 0; index < status.items.size(); ++index) {
        if (isNews(remembered.items[index], status.items[index], launch->place == Launch::Place::Ssh)) {
            status.items[index] = remembered.items[index];
        }
    }
    status.isActive = status.isActive || remembered.isActive;
    status.doubt = remembered.doubt;
    if (launch->isOfAnotherAccount() && !status.isFinished()) {
        status.isActive = false;
        status.doubt = concat("It was started on ", launch->host.name,
                              " from another machine or account, so StateLens connects there only when you resume it");
    }
    return status;
}

} // namespace statelens
