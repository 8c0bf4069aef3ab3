#pragma once

#include "runners/workspace_jobs.h"
#include "widgets/session/requests.h"

#include <QDeadlineTimer>

namespace statelens {

/// The workspace as the window last read it from the disk, and the one thread on which the window changes it.
class WorkspaceStore : public QObject {
    Q_OBJECT

public:
    explicit WorkspaceStore(const std::filesystem::path& folder);

    const Workspace& workspace() const { return workspace_; }
    const Catalogue& catalogue() const { return catalogue_; }
    const std::vector<DeviceInfo>& devices() const { return devices_; }
    /// False until the workspace has been read once.
    bool isOpen() const { return isOpen_; }
    /// For work that must keep its order with the changes.
    Requests& disk() { return disk_; }

    /// These change the workspace in the background. `done` is called once the catalogue shows the change, and gets the
    /// id of what was made.
    void create(std::function<std::string(const Workspace&, const Task&)> work,
                std::function<void(const std::string&)> done);
    void change(std::function<void(const Workspace&)> work, std::function<void()> done = {});

    void reread() { scan(true); }
    /// Looks for what other threads and processes have written, unless it has just done so.
    void watch();

signals:
    /// Comes before catalogueChanged(), so that the selection can be mended before anything is drawn from it.
    void catalogueReplaced();
    void catalogueChanged();
    void devicesChanged();
    void opened();
    void problem(const QString& message);

private:
    void scan(bool force);
    void adopt(Catalogue catalogue);

    Workspace workspace_;
    Catalogue catalogue_;
    std::uint64_t stamp_ = 0;
    std::vector<DeviceInfo> devices_;
    bool isOpen_ = false;
    QDeadlineTimer nextScan_;
    Requests disk_{Requests::AtEnd::FinishesWaiting};
};

} // namespace statelens
