#include "widgets/session/preferences.h"

#include <QSettings>

namespace statelens::preferences {

QStringList recentWorkspaces() {
    return QSettings().value("recentWorkspaces").toStringList();
}

void noteWorkspace(const QString& folder) {
    constexpr int mostWorkspaces = 8;
    QStringList folders = recentWorkspaces();
    folders.removeAll(folder);
    folders.prepend(folder);
    QSettings().setValue("recentWorkspaces", folders.mid(0, mostWorkspaces));
}

Theme theme() {
    return static_cast<Theme>(std::clamp(QSettings().value("theme").toInt(), 0, 2));
}

void setTheme(Theme theme) {
    QSettings().setValue("theme", static_cast<int>(theme));
    applyTheme(theme);
}

} // namespace statelens::preferences
