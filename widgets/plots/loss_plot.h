#pragma once

#include "training/run_history.h"

#include <QWidget>

class QCustomPlot;

namespace statelens {

class FigureLabels;

struct LossCurves {
    std::string name;
    std::size_t series = 0;
    RunHistory history{{}};
    std::int64_t keptStep = 0; ///< of the weights in the run's folder; 0 if it has none yet
};

/// Runs' losses, each run in its colour: a thin line for training, and one with markers for dev.
class LossPlot : public QWidget {
public:
    LossPlot();

    /// An empty `term` shows every term of the loss.
    void display(std::vector<LossCurves> runs, std::string term);

protected:
    void changeEvent(QEvent* event) override;

private:
    void redraw();

    QCustomPlot* plot_;
    FigureLabels* labels_;
    std::vector<LossCurves> runs_;
    std::string term_;
};

} // namespace statelens
