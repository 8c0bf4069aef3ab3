#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"
#include "widgets/parts/warnings_view.h"
#include "widgets/training/run_monitor.h"

#include "workspace/run_scores.h"
#include <QCheckBox>

namespace statelens {

/// The table of runs, what can be done with the selected one, and the curves of all that are selected.
class RunsPanel : public Panel {
public:
    explicit RunsPanel(Session& session);

private:
    void refresh() override;
    void showSelectedRun();
    void readScores();
    void evaluateSelected();
    std::vector<const RunEntry*> selectedRuns() const;
    bool canEvaluate(const RunEntry& run) const;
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
    QPushButton* evaluate_ = makeButton("Evaluate", "evaluateRuns");
    std::map<std::string, RunScores> scores_;
    bool areScoresStale_ = true;
    Requests scoring_;
};

} // namespace statelens
