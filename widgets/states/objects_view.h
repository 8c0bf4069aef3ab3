#pragma once

#include "widgets/states/state_scene.h"
#include "worlds/state_graph.h"

namespace statelens {

/// A card for each object or box, and an arrow for each relation.
class ObjectsView : public StateScene {
public:
    ObjectsView(Session& session, const StateGridModel& model, const QString& name)
        : StateScene(session, model, name) {}

protected:
    bool draws(const World& world) const override { return hasStateGraph(world); }
    void addState(const World& world, const State& state) override;

private:
    void addCard(const GraphObject& object, const QRectF& card);
    void addArrow(const QRectF& from, const QRectF& to, const QString& label);
};

} // namespace statelens
