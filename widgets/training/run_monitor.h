#pragma once

#include "widgets/parts/controls.h"
#include "widgets/plots/loss_plot.h"
#include "widgets/session/session.h"

#include <QProgressBar>

namespace statelens {

/// Runs' loss curves in one plot, and the first one's progress and time left, followed through their event logs.
class RunMonitor : public QWidget {
    Q_OBJECT

public:
    explicit RunMonitor(Session& session);

    void follow(const std::vector<const RunEntry*>& runs);

signals:
    /// Of the first run.
    void noticesChanged(const QStringList& notices);

private:
    struct Followed {
        std::filesystem::path log;
        std::string name;
        std::int64_t keptStep = 0;
        bool isRunning = false;

        bool operator==(const Followed&) const = default;
    };

    void poll();
    void display();
    void showProgress();

    Session& session_;
    LossPlot* plot_;
    QComboBox* terms_;
    QLabel* nothing_;
    QProgressBar* progress_;
    std::vector<Followed> followed_; ///< these two go together
    std::vector<LossCurves> curves_;
    Requests reading_;
};

} // namespace statelens
