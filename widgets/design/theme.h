#pragma once

#include "widgets/design/tokens.h"

#include <QEvent>

namespace statelens {

enum class Theme { System, Light, Dark };

/// Gives the application its style, palette and style sheet.
void applyTheme(Theme theme);

/// A widget that has put colours into a document or a scene must make it again after such an event.
inline bool isThemeChange(const QEvent& event) {
    return event.type() == QEvent::StyleChange;
}

} // namespace statelens
