#pragma once

#include "widgets/parts/controls.h"
#include "widgets/plots/loss_plot.h"
#include "widgets/session/session.h"

#include <QProgressBar>

namespace statelens {

/// A run's loss curves, progress and time left, followed through its event log.
class RunMonitor : public QWidget {
    Q_OBJECT

public:
    explicit RunMonitor(Session& session);

    /// Null shows nothing.
    void follow(const RunEntry* run);

signals:
    void noticesChanged(const QStringList& notices);

private:
    void poll();
    void display();

    LossPlot* plot_;
    QProgressBar* progress_;
    std::filesystem::path log_;
    bool isRunning_ = false;
    RunHistory history_{{}};
    Requests reading_;
};

} // namespace statelens
