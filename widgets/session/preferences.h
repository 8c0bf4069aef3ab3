#pragma once

#include "widgets/parts/theme.h"

#include <QStringList>

/// What the window remembers across workspaces.
namespace statelens::preferences {

/// The latest first.
QStringList recentWorkspaces();
void noteWorkspace(const QString& folder);

Theme theme();
void setTheme(Theme theme);

} // namespace statelens::preferences
