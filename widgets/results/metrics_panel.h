#pragma once

#include "widgets/parts/controls.h"
#include "widgets/parts/rows_view.h"
#include "widgets/parts/warnings_view.h"
#include "widgets/session/session.h"
#include "widgets/training/run_monitor.h"
#include <QCheckBox>

namespace statelens {

/// Every metric of one run on one corpus, with its interval and trivial baseline.
class MetricsPanel : public QWidget {
public:
    explicit MetricsPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    const RunEntry* run() const;
    std::string jobId() const;
    void load();
    void showProgress();
    void display(const Evaluation& evaluation);

    Session& session_;
    QComboBox* runs_;
    QComboBox* corpora_;
    QPushButton* start_;
    QPushButton* stop_;
    QLabel* status_;
    RowsView* table_;
    QLabel* notes_;
    RunMonitor* monitor_;
    WarningsView* warnings_ = new WarningsView("metricsWarnings", 4);
    QCheckBox* loose_ = new QCheckBox("Match loosely");
    std::string pickedCorpus_; ///< empty for the run's dev data
    Requests reading_;
};

} // namespace statelens
