#include "widgets/session/workspace_store.h"

#include <QElapsedTimer>

#include <algorithm>

namespace statelens {
namespace {

struct Scan {
    std::uint64_t stamp = 0;
    std::optional<Catalogue> catalogue; ///< absent if nothing has changed
    std::vector<DeviceInfo> devices;
    std::int64_t milliseconds = 0; ///< that it took
};

} // namespace

WorkspaceStore::WorkspaceStore(const std::filesystem::path& folder) : workspace_(folder) {
    connect(&disk_, &Requests::failed, this, &WorkspaceStore::problem);
}

void WorkspaceStore::watch() {
    if (!disk_.isBusy() && nextScan_.hasExpired()) {
        scan(false);
    }
}

void WorkspaceStore::scan(bool force) {
    disk_.ask(
        [workspace = workspace_, known = stamp_, force](const Task&) {
            Scan found{.devices = availableDevices()};
            QElapsedTimer timer;
            timer.start();
            found.stamp = workspace.changeStamp();
            if (force || found.stamp != known) {
                found.catalogue = liveCatalogue(workspace);
            }
            found.milliseconds = timer.elapsed();
            return found;
        },
        [this](Scan found) {
            // A large workspace is looked at less often, so that watching it takes little from training.
            nextScan_.setRemainingTime(std::min<std::int64_t>(25 * found.milliseconds, 5000));
            stamp_ = found.stamp;
            devices_ = std::move(found.devices);
            emit devicesChanged();
            if (found.catalogue) {
                adopt(std::move(*found.catalogue));
            }
            if (!std::exchange(isOpen_, true)) {
                emit opened();
            }
        });
}

void WorkspaceStore::adopt(Catalogue catalogue) {
    const Catalogue before = std::exchange(catalogue_, std::move(catalogue));
    for (const std::string& message : catalogue_.problems) {
        if (std::ranges::count(before.problems, message) == 0) {
            emit problem(QString::fromStdString(message));
        }
    }
    emit catalogueReplaced();
    emit catalogueChanged();
}

void WorkspaceStore::create(std::function<std::string(const Workspace&, const Task&)> work,
                            std::function<void(const std::string&)> done) {
    disk_.ask(
        [workspace = workspace_, work = std::move(work)](const Task& task) {
            std::string id = work(workspace, task);
            return std::pair(std::move(id), liveCatalogue(workspace));
        },
        [this, done = std::move(done)](std::pair<std::string, Catalogue> result) {
            adopt(std::move(result.second));
            done(result.first);
        });
}

void WorkspaceStore::change(std::function<void(const Workspace&)> work, std::function<void()> done) {
    create(
        [work = std::move(work)](const Workspace& workspace, const Task&) {
            work(workspace);
            return std::string();
        },
        [done = std::move(done)](const std::string&) {
            if (done) {
                done();
            }
        });
}

} // namespace statelens
