#pragma once

#include "widgets/session/session.h"
#include "widgets/states/state_grid_model.h"

#include <QGraphicsView>

namespace statelens {

/// The gold state of the model's step, or a run's, in a drawing whose names select their entities.
class StateScene : public QGraphicsView {
public:
    /// Nothing draws gold, with a mark on each entity that a run has wrong.
    void drawRun(std::optional<std::size_t> run);

protected:
    static constexpr int entityKey = 0;

    StateScene(Session& session, const StateGridModel& model, const QString& name);

    /// It hides itself for other worlds.
    virtual bool draws(const World& world) const = 0;
    virtual void addState(const World& world, const State& state) = 0;

    QGraphicsSimpleTextItem* addName(const std::string& entity, const QString& text, double width);
    bool isWrong(const std::string& entity) const { return !runsWrongAbout(entity).isEmpty(); }
    /// A drawing that is too large to fit shows this place.
    void keepInView(const QPointF& place);

    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// Their letters, among the runs that the drawing is about.
    QString runsWrongAbout(const std::string& entity) const;
    void refresh();
    void fit();

    Session& session_;
    const StateGridModel& model_;
    QPointF centre_;
    std::optional<std::size_t> drawnRun_; ///< absent for gold
};

} // namespace statelens
