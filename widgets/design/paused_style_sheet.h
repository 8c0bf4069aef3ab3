#pragma once

#include <QApplication>

namespace statelens {

/// Sets the application's style sheet aside while many widgets are built. With a sheet in force, Qt styles a whole tree
/// of widgets anew each time it gets a parent, which takes a second for the main window.
class PausedStyleSheet {
public:
    PausedStyleSheet() : sheet_(qApp->styleSheet()) { qApp->setStyleSheet({}); }
    ~PausedStyleSheet() { qApp->setStyleSheet(sheet_); }
    PausedStyleSheet(const PausedStyleSheet&) = delete;
    PausedStyleSheet& operator=(const PausedStyleSheet&) = delete;

private:
    QString sheet_;
};

} // namespace statelens
