#include "widgets/parts/theme.h"

#include <QApplication>

#include <array>

namespace statelens {
namespace {

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& ink) {
    QPalette palette(window, window);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, ink);
        palette.setColor(QPalette::Disabled, role, colours::faint(ink, 100));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::PlaceholderText, colours::faint(ink, 160));
    palette.setColor(QPalette::Highlight, QColor(0x2a, 0x7a, 0xb8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, base.lightness() > 128 ? QColor(0x00, 0x62, 0xa2) : QColor(0x6c, 0xbc, 0xf0));
    return palette;
}

} // namespace

QPalette lightPalette() {
    return paletteOf({0xf2, 0xf3, 0xf4}, Qt::white, {0x1b, 0x1e, 0x20});
}

void applyTheme(Theme theme) {
    if (theme != Theme::System) {
        QApplication::setStyle("Fusion"); // Other styles can ignore the palette.
    }
    QApplication::setPalette(theme == Theme::System ? QPalette()
                             : theme == Theme::Light
                                 ? lightPalette()
                                 : paletteOf({0x2e, 0x32, 0x36}, {0x1c, 0x1f, 0x22}, {0xe8, 0xea, 0xec}));
}

QColor colours::faint(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

QColor colours::ofSeries(std::size_t index) {
    constexpr std::array<QRgb, 7> palette{0x1380c4, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x808080};
    return {palette.at(index % palette.size())};
}

} // namespace statelens
