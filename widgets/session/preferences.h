#pragma once

#include "runners/launch.h"
#include "widgets/parts/theme.h"

#include <QStringList>

/// What the window remembers across workspaces.
namespace statelens::preferences {

/// The latest first.
QStringList recentWorkspaces();
void noteWorkspace(const QString& folder);

/// The one that was last typed into a form.
SshHost lastHost();
void setLastHost(const SshHost& host);

Theme theme();
void setTheme(Theme theme);

} // namespace statelens::preferences
