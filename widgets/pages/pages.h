#pragma once

#include "widgets/session/session.h"

#include <QTabWidget>

namespace statelens {

/// In the order of Page.
QStringList pageNames();
/// One sentence on what the page is for.
QString purposeOf(Page page);
QWidget* makePage(Page page, Session& session);
/// The outermost tabs of a page that has some.
QTabWidget* tabsOf(QWidget& page);

} // namespace statelens
