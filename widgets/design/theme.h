#pragma once

#include "widgets/design/tokens.h"

#include <QEvent>

namespace statelens {

enum class Theme { System, Light, Dark };

/// Gives the application its style and palette, and the matching style sheet if one has been started.
void applyTheme(Theme theme);

/// Call it once a window is built. With a sheet in force, Qt styles a whole tree of widgets anew each time that it gets
/// a parent, which would double the time until the first window is up.
void startStyleSheet();

/// A widget that has put colours into a document or a scene must make it again after such an event.
inline bool isThemeChange(const QEvent& event) {
    return event.type() == QEvent::StyleChange;
}

} // namespace statelens
