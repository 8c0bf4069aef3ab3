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

#include "widgets/parts/theme.h"

namespace statelens {

inline QString qs(const std::string& text) {
    return QString::fromStdString(text);
}

/// Labels never read their text as HTML, since much of it comes from users' files. Names are for tests.
QLabel* makeLabel(const QString& text = {}, const QString& name = {});
QLabel* makeHeading(const QString& text, double scale = 1.1);
QLabel* makeHint(const QString& text = {}, const QString& name = {});
QLabel* makeProblemLabel(const QString& name);
QPushButton* makeButton(const QString& text, const QString& name, const QKeySequence& keys = {});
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

/// A null widget is a stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets);

/// One below another, without margins. The part at `stretched` takes the spare height.
QWidget* columnOf(std::initializer_list<std::variant<QWidget*, QLayout*>> parts, int stretched);

/// Asks without blocking. A name typed without an extension gets that of `suggestion`.
void askWhereToSave(QWidget* parent, const QString& suggestion, const QString& filter,
                    std::function<void(const std::string&)> save);

/// A tooltip that shows the text as it is.
QString plainTip(const QString& text);
bool confirm(QWidget* parent, const QString& question, const QString& action);

struct Choice {
    std::string id;
    std::string label;
};

/// Each name as its own id and label.
std::vector<Choice> choicesOf(const std::vector<std::string>& names);

/// Leaves the box alone if it has these choices already, so that an open list stays open. Emits nothing.
void setChoices(QComboBox* box, const std::vector<Choice>& choices, const std::string& currentId);
/// The first choice if there is no such id. Emits nothing.
void setCurrentChoice(QComboBox* box, const std::string& id);
std::string chosenId(const QComboBox* box);

} // namespace statelens
