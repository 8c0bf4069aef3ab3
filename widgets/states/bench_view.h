#pragma once

#include "widgets/session/session.h"
#include "widgets/states/state_grid_model.h"

#include <QWidget>

namespace statelens {

/// The selected step's beakers, gold above each run's. It hides itself for entities that are not beakers.
class BenchView : public QWidget {
public:
    BenchView(Session& session, const StateGridModel& model);

    QSize sizeHint() const override { return {380, 200}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void refresh();
    QRectF columnOf(std::size_t entity) const;

    Session& session_;
    const StateGridModel& model_;
    std::vector<StateCell> cells_;
};

} // namespace statelens
