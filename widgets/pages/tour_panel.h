#pragma once

#include "widgets/parts/controls.h"
#include "widgets/plots/figure_plot.h"
#include "widgets/session/session.h"
#include "widgets/training/run_monitor.h"

#include <QSpinBox>

namespace statelens {

/// A Quick tour's figures, filled as its results arrive, above the stage that is training.
class TourPanel : public QWidget {
public:
    explicit TourPanel(Session& session);

private:
    const TourEntry* tour() const;
    void showFigures();
    void showProgress();
    void addPlot();
    void inspectStage(const std::string& stage);

    Session& session_;
    QSpinBox* seed_;
    QPushButton* start_;
    QPushButton* stop_;
    QLabel* status_;
    QHBoxLayout* figureRow_;
    std::vector<FigurePlot*> plots_;
    QLabel* note_;
    QTreeWidget* stages_;
    RunMonitor* monitor_;
    std::string pickedStage_; ///< empty to follow the one that is training
};

} // namespace statelens
