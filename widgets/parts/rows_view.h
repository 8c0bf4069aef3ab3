#pragma once

#include "widgets/parts/controls.h"

#include <QSortFilterProxyModel>
#include <QTreeView>

#include <optional>

namespace statelens {

/// A tint, which only ever repeats what the text says.
enum class Tone { Plain, Good, Bad, Note };

struct TableCell {
    TableCell(const std::string& words = {}, Tone tint = Tone::Plain) : text(qs(words).simplified()), tone(tint) {}
    TableCell(const char* words) : text(words) {}
    TableCell(const std::string& words, double number) : text(qs(words)), order(number) {}
    TableCell(std::size_t count) : text(QString::number(count)), order(static_cast<double>(count)) {}

    QString text;
    Tone tone = Tone::Plain;
    std::optional<double> order; ///< by which a number sorts
    QColor swatch;

    bool operator==(const TableCell&) const = default;
};

using TableRow = std::vector<TableCell>;

/// It can be filled on any thread.
struct Rows {
    QStringList headers;
    std::vector<TableRow> rows;
    int stretched = -1; ///< the column that takes the spare width

    bool operator==(const Rows&) const = default;
};

class RowsModel;

/// A read-only table that sorts and copies. Rows are numbered as they were given, however they are sorted.
class RowsView : public QTreeView {
    Q_OBJECT

public:
    explicit RowsView(const QString& name);

    /// Keeps the selection and the scrolling if the table keeps its shape.
    void setRows(Rows rows);
    /// Shown while there are no rows.
    void setPlaceholder(const QString& text);
    /// -1 for none. It emits nothing.
    void markRow(int row);

signals:
    /// By mouse or keyboard.
    void rowChosen(int row, int column);
    void rowOpened(int row);

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void choose(const QModelIndex& index);
    void fitColumns();

    RowsModel* rows_;
    QSortFilterProxyModel* sorted_;
    QString placeholder_;
    bool isQuiet_ = false;
};

} // namespace statelens
