#pragma once

#include "widgets/session/session.h"
#include "widgets/states/state_grid_model.h"

#include <QWidget>

namespace statelens {

/// The selected step's beakers, rooms or objects. It takes no room in a domain that has no picture.
QWidget* makeStatePicture(Session& session, const StateGridModel& model, const QString& roomsName);

} // namespace statelens
