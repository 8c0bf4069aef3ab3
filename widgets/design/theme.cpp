#include "widgets/design/theme.h"

#include "widgets/design/flat_style.h"

#include <QApplication>
#include <QPalette>

namespace statelens {
namespace {

QPalette paletteOf(Scheme scheme) {
    const auto colour = [scheme](Role role) { return design::colour(role, scheme); };
    QPalette palette(colour(Role::Surface), colour(Role::Page));
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                                           QPalette::ToolTipText, QPalette::HighlightedText}) {
        palette.setColor(role, colour(Role::Ink));
        palette.setColor(QPalette::Disabled, role, colour(Role::Control));
    }
    palette.setColor(QPalette::Base, colour(Role::Surface));
    palette.setColor(QPalette::ToolTipBase, colour(Role::Surface));
    palette.setColor(QPalette::AlternateBase, colour(Role::Page));
    palette.setColor(QPalette::PlaceholderText, colour(Role::Quiet));
    palette.setColor(QPalette::Highlight, colour(Role::Selected));
    palette.setColor(QPalette::Link, colour(Role::Accent));
    palette.setColor(QPalette::LinkVisited, colour(Role::Accent));
    return palette;
}

} // namespace

void applyTheme(Theme theme) {
    // The desktop's own palette can be seen only until ours replaces it, so what it was is kept with the application.
    const char* const desktopIsDark = "desktopIsDark";
    if (!qApp->property(desktopIsDark).isValid()) {
        qApp->setProperty(desktopIsDark, design::scheme() == Scheme::Dark);
        QApplication::setStyle(new FlatStyle);
    }
    const bool isDark = theme == Theme::System ? qApp->property(desktopIsDark).toBool() : theme == Theme::Dark;
    QApplication::setPalette(paletteOf(isDark ? Scheme::Dark : Scheme::Light));
    if (!qApp->styleSheet().isEmpty()) {
        qApp->setStyleSheet(design::filledIn("style.qss"));
    }
}

void startStyleSheet() {
    if (qApp->styleSheet().isEmpty()) {
        qApp->setStyleSheet(design::filledIn("style.qss"));
    }
}

} // namespace statelens
