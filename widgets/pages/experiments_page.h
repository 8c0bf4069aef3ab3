#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"
#include "widgets/training/run_monitor.h"

namespace statelens {

/// Starts runs, and follows, stops and resumes them.
class ExperimentsPage : public QWidget {
public:
    explicit ExperimentsPage(Session& session);

private:
    void showRuns();
    void showSelectedRun();
    void removeRun();
    /// A stage is stopped and resumed with its study.
    std::string jobIdOf(const RunEntry& run) const;
    QString statusOf(const RunEntry& run) const;

    Session& session_;
    QTreeWidget* runs_;
    QLabel* status_;
    QPushButton* stop_;
    QPushButton* resume_;
    QPushButton* inspect_;
    QPushButton* remove_;
    RunMonitor* monitor_;
};

} // namespace statelens
