#pragma once

#include "widgets/session/session.h"

#include <QWidget>

namespace statelens {

/// In the order of Page.
QStringList pageNames();
QWidget* makePage(Page page, Session& session);

} // namespace statelens
