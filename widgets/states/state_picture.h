#pragma once

#include "widgets/parts/controls.h"
#include "widgets/states/state_scene.h"

namespace statelens {

/// A card with the model's step as beakers, rooms or objects. It takes no room in a world that has no picture.
class StatePicture : public QWidget {
public:
    StatePicture(Session& session, const StateGridModel& model, const QString& roomsName);

private:
    void refresh();

    const StateGridModel& model_;
    QComboBox* whose_;
    std::array<StateScene*, 2> scenes_;
};

} // namespace statelens
