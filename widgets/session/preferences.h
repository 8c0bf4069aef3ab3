#pragma once

#include "runners/launch.h"
#include "widgets/design/theme.h"
#include "widgets/session/reading_question.h"

#include <QStringList>

/// What the window remembers across workspaces.
namespace statelens::preferences {

/// The latest first.
QStringList recentWorkspaces();
void noteWorkspace(const QString& folder);

/// The one that was last typed into a form.
SshHost lastHost();
void setLastHost(const SshHost& host);

ColumnMappings columnMappings();
void noteColumnMapping(const std::vector<std::string>& header, const std::map<std::string, std::string>& columns);

Theme theme();
void setTheme(Theme theme);

} // namespace statelens::preferences
