#pragma once

#include "widgets/session/session.h"
#include "widgets/states/state_grid_model.h"
#include "worlds/textworld/floor_plan.h"

#include <QGraphicsView>

namespace statelens {

/// The selected step's rooms and what they hold, gold beside predicted. It hides itself outside TextWorld.
class RoomsView : public QGraphicsView {
public:
    RoomsView(Session& session, const StateGridModel& model, const QString& name);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void refresh();
    /// Returns the right edge.
    double addPlan(const State& state, const QString& title, double left);
    void addRoom(const textworld::PlanRoom& room, const QRectF& box);
    QGraphicsSimpleTextItem* addName(const std::string& entity, const QString& text);
    bool isWrong(const std::string& entity) const;
    void fit();

    Session& session_;
    const StateGridModel& model_;
    QPointF playerPlace_;
    std::optional<std::size_t> drawnRun_; ///< whose plan is being added; absent for gold
};

} // namespace statelens
