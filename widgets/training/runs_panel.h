#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"
#include "widgets/parts/warnings_view.h"
#include "widgets/training/run_monitor.h"

#include <QCheckBox>

namespace statelens {

/// The runs with the settings in which they differ, and the selected one's curves and log.
class RunsPanel : public Panel {
public:
    explicit RunsPanel(Session& session);

private:
    void refresh() override;
    void showSelectedRun();
    void cloneRun();
    void renameRun();
    void removeRun();
    std::string statusOf(const RunEntry& run) const;

    RowsView* runs_;
    std::vector<std::string> ids_; ///< one for each row
    QCheckBox* showsStages_;
    QLabel* status_;
    QPushButton* stop_;
    QPushButton* resume_;
    QPushButton* inspect_;
    QPushButton* fetch_;
    QPushButton* clone_;
    QPushButton* rename_;
    QPushButton* remove_;
    RunMonitor* monitor_;
    WarningsView* warnings_ = new WarningsView("runWarnings", 1);
};

} // namespace statelens
