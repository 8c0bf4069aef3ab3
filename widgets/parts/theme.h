#pragma once

#include <QColor>
#include <QPalette>

namespace statelens {

enum class Theme { System, Light, Dark };

void applyTheme(Theme theme);
QPalette lightPalette();

/// After Okabe and Ito, so that they stay apart under the common kinds of colour blindness, and mid-toned, so that they
/// show on both themes.
namespace colours {
inline const QColor right(0x00, 0x92, 0x6b);
inline const QColor wrong(0xd5, 0x5e, 0x00);
inline const QColor changed(0xe6, 0x9f, 0x00);

QColor faint(QColor colour, int alpha = 45);
QColor ofSeries(std::size_t index);
} // namespace colours

} // namespace statelens
