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

SshHost lastHost() {
    const auto part = [](const char* key) { return QSettings().value(key).toString().toStdString(); };
    return {part("host/name"), part("host/torch"), part("host/folder")};
}

void setLastHost(const SshHost& host) {
    QSettings settings;
    settings.setValue("host/name", QString::fromStdString(host.name));
    settings.setValue("host/torch", QString::fromStdString(host.torch));
    settings.setValue("host/folder", QString::fromStdString(host.folder));
}

ColumnMappings columnMappings() {
    const Json stored = Json::parse(QSettings().value("columnMappings").toString().toStdString(), nullptr, false);
    try {
        return stored.get<ColumnMappings>();
    } catch (const Json::exception&) {
        return {};
    }
}

void noteColumnMapping(const std::vector<std::string>& header, const std::map<std::string, std::string>& columns) {
    ColumnMappings all = columnMappings();
    all[header] = columns;
    QSettings().setValue("columnMappings", QString::fromStdString(toJsonLine(all)));
}

Theme theme() {
    return static_cast<Theme>(std::clamp(QSettings().value("theme").toInt(), 0, 2));
}

void setTheme(Theme theme) {
    QSettings().setValue("theme", static_cast<int>(theme));
    applyTheme(theme);
}

} // namespace statelens::preferences
