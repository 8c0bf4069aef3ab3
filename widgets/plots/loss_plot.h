#pragma once

#include "training/run_history.h"

#include <QWidget>

class QCustomPlot;

namespace statelens {

/// Each loss term in a colour of its own: a line for training, and dots for dev.
class LossPlot : public QWidget {
public:
    LossPlot();

    void display(const RunHistory& history);

protected:
    void changeEvent(QEvent* event) override;

private:
    QCustomPlot* plot_;
};

} // namespace statelens
