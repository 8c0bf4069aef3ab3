#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

#include <string>
#include <vector>

namespace statelens {

inline QString qs(const std::string& text) {
    return QString::fromStdString(text);
}

/// Labels never read their text as HTML, since much of it comes from users' files. Names are for tests.
QLabel* makeLabel(const QString& text = {}, const QString& name = {});
QLabel* makeHeading(const QString& text, double scale = 1.1);
QLabel* makeHint(const QString& text = {}, const QString& name = {});
QPushButton* makeButton(const QString& text, const QString& name);
QComboBox* makeCombo(const QString& name);
/// A flat, read-only table. The stretched column takes the spare width.
QTreeWidget* makeTable(const QStringList& headers, int stretched, const QString& name);

/// A null widget is a stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets);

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
std::string chosenId(const QComboBox* box);

namespace colours {
inline const QColor right(0x1a, 0x7f, 0x4b);
inline const QColor wrong(0xd0, 0x35, 0x2b);
inline const QColor changed(0xe8, 0xa3, 0x17);

QColor faint(QColor colour, int alpha = 45);
/// Distinct under the common kinds of colour blindness.
QColor ofSeries(std::size_t index);
} // namespace colours

} // namespace statelens
