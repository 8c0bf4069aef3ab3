#pragma once

#include "widgets/session/session.h"
#include "widgets/states/state_grid_model.h"

#include <QGraphicsView>

namespace statelens {

/// The selected step's gold state, and beside it each run's, in a drawing whose names select their entities.
class StateScene : public QGraphicsView {
protected:
    static constexpr int entityKey = 0;

    StateScene(Session& session, const StateGridModel& model, const QString& name);

    /// It hides itself for other worlds.
    virtual bool draws(const World& world) const = 0;
    /// Draws below the line y = 0, and returns the right edge.
    virtual double addState(const World& world, const State& state, double left) = 0;

    QGraphicsSimpleTextItem* addName(const std::string& entity, const QString& text, double width);
    /// In the state that is being added.
    bool isWrong(const std::string& entity) const;
    /// A drawing that is too large to fit shows this place of the gold state.
    void keepInView(const QPointF& place);

    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void refresh();
    void fit();

    Session& session_;
    const StateGridModel& model_;
    QPointF centre_;
    std::optional<std::size_t> drawnRun_; ///< whose state is being added; absent for gold
};

} // namespace statelens
