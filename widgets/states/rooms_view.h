#pragma once

#include "widgets/states/state_scene.h"
#include "worlds/textworld/facts.h"
#include "worlds/textworld/floor_plan.h"

namespace statelens {

/// A game's rooms and what they hold.
class RoomsView : public StateScene {
public:
    RoomsView(Session& session, const StateGridModel& model, const QString& name) : StateScene(session, model, name) {}

protected:
    bool draws(const World& world) const override { return world.name() == textworld::domainName; }
    void addState(const World& world, const State& state) override;

private:
    void addRoom(const textworld::PlanRoom& room, const QRectF& box);
};

} // namespace statelens
