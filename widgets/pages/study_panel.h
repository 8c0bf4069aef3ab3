#pragma once

#include "widgets/parts/controls.h"
#include "widgets/plots/figure_plot.h"
#include "widgets/session/session.h"
#include "widgets/training/run_monitor.h"

namespace statelens {

/// A study's figures and findings, filled as its results arrive, above its stages.
class StudyPanel : public QWidget {
public:
    explicit StudyPanel(Session& session);

private:
    void showFigures();
    void showProgress();
    void showStages(const StudyEntry* study);
    void addPlot();
    void exportRows();

    Session& session_;
    QComboBox* studies_;
    QPushButton* run_;
    QPushButton* stop_;
    QPushButton* export_;
    QLabel* status_;
    QHBoxLayout* figureRow_;
    std::vector<FigurePlot*> plots_;
    QLabel* findings_;
    QLabel* note_;
    QTreeWidget* stages_;
    RunMonitor* monitor_;
    std::string pickedStage_; ///< a key, or empty to follow the one that is training
    Requests exporting_;
};

} // namespace statelens
