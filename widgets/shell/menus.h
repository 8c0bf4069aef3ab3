#pragma once

#include "widgets/session/session.h"

#include <QMainWindow>

namespace statelens {

void addMenus(QMainWindow& window, Session& session);

} // namespace statelens
