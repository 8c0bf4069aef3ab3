#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace statelens {

/// What a colour is for. Each means one thing everywhere, and only ever repeats what a word or a sign says.
enum class Role {
    Page,
    Surface,
    Line,
    Control,
    Ink,
    Quiet,
    Accent,
    OnAccent,
    Selected,
    Rail,
    RailInk,
    RailSelected,
    OnRail,
    Right,
    RightTint,
    Wrong,
    WrongTint,
    Note, ///< a warning, a change or a highlight
    NoteTint,
    Gold ///< behind a gold state
};

enum class Scheme { Light, Dark };
enum class TypeSize { Title, Figure, Heading, Small };
enum class Space { Small, Medium, Large, Corner };

/// The values of resources/design/tokens.json.
namespace design {

/// The one that the application shows now.
Scheme scheme();
QColor colour(Role role, Scheme wanted = scheme());
/// For a run, or for a series of a figure.
QColor seriesColour(std::size_t index, Scheme wanted = scheme());
QColor faint(QColor solid, int alpha = 45);
QFont font(TypeSize size);
int space(Space size);

/// A file of resources/design, with each ${token} replaced by its value.
QString filledIn(const QString& file);
/// One of resources/icons. It follows the theme.
QIcon icon(const QString& name, Role role = Role::Ink);

} // namespace design
} // namespace statelens
