#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QTabWidget>
#include <QTreeWidget>

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "widgets/design/theme.h"
#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QScrollArea>

namespace statelens {

inline QString qs(const std::string& text) {
    return QString::fromStdString(text);
}

/// Chooses among the looks of resources/design/style.qss.
void setLook(QWidget* widget, const char* look);

/// Gives the widget the name that a screen reader says.
template <typename Widget>
Widget* titled(Widget* widget, const QString& title) {
    widget->setAccessibleName(title);
    return widget;
}

/// Labels never read their text as HTML, since much of it comes from users' files. Names are for tests.
QLabel* makeLabel(const QString& text = {}, const QString& name = {});
QLabel* makeHeading(const QString& text, TypeSize size = TypeSize::Heading);
QLabel* makeHint(const QString& text = {}, const QString& name = {});
QLabel* makeProblemLabel(const QString& name);
QPushButton* makeButton(const QString& text, const QString& name, const QKeySequence& keys = {});
/// The one action that a page leads to.
QPushButton* makePrimaryButton(const QString& text, const QString& name, const QKeySequence& keys = {});
/// A lesser action, which looks like a link.
QPushButton* makeLinkButton(const QString& text, const QString& name, const QKeySequence& keys = {});
/// `title` is its tooltip, and what a screen reader says.
QPushButton* makeIconButton(const QString& icon, const QString& title, const QString& name,
                            const QKeySequence& keys = {});
QLineEdit* makeField(const QString& name, const QString& placeholder);
QCheckBox* makeCheckBox(const QString& text, const QString& name);
QSpinBox* makeSpinBox(const QString& name, int least, int most, int value);
/// Read-only and in a fixed font, for a command or a script.
QPlainTextEdit* makeCodeView(const QString& name);
/// These two are remembered by their names. Each part comes with its share of the room.
QSplitter* makeSplitter(const QString& name, Qt::Orientation orientation,
                        std::initializer_list<std::pair<QWidget*, int>> parts);
QTabWidget* makeTabs(const QString& name, std::initializer_list<std::pair<QWidget*, const char*>> tabs);
QComboBox* makeCombo(const QString& name);
/// A flat, read-only table. The stretched column takes the spare width.
QTreeWidget* makeTable(const QStringList& headers, int stretched, const QString& name);

/// A raised surface. The heading stands above the content, and the corner widget, which may be null, beside that.
QFrame* makeCard(QWidget* heading, QWidget* content, QWidget* corner = nullptr);
QScrollArea* makeScrollArea(QWidget* content);
/// Stands where a page has nothing yet: it says what would be there, above the ways to it.
QWidget* makeEmptyState(const QString& heading, const QString& explanation, QLayout* actions);

/// A null widget is a stretch. A label names the control that follows it, for screen readers too.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets);

/// Each label also names its field for screen readers.
void addRows(QFormLayout& form, std::initializer_list<std::pair<const char*, QWidget*>> rows);

/// One below another, without margins. The part at `stretched` takes the spare height.
QWidget* columnOf(std::initializer_list<std::variant<QWidget*, QLayout*>> parts, int stretched);

/// Asks without blocking. A name typed without an extension gets that of `suggestion`.
void askWhereToSave(QWidget* parent, const QString& suggestion, const QString& filter,
                    std::function<void(const std::string&)> save);

/// A tooltip that shows the text as it is.
QString plainTip(const QString& text);
/// Enter cancels, since the action cannot be undone.
bool confirm(QWidget* parent, const QString& question, const QString& action);

struct Choice {
    std::string id;
    std::string label;
    std::string explanation; ///< shown on hover
};

/// Each name as its own id and label.
std::vector<Choice> choicesOf(const std::vector<std::string>& names);

/// Leaves the box alone if it has these choices already, so that an open list stays open. Emits nothing.
void setChoices(QComboBox* box, const std::vector<Choice>& choices, const std::string& currentId);
/// The first choice if there is no such id. Emits nothing.
void setCurrentChoice(QComboBox* box, const std::string& id);
std::string chosenId(const QComboBox* box);

} // namespace statelens
