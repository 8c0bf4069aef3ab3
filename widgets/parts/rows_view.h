#pragma once

#include "widgets/parts/controls.h"

#include <QSortFilterProxyModel>
#include <QTreeView>

#include "evaluation/intervals.h"
#include <optional>

namespace statelens {

/// A tint, which only ever repeats what the text says.
enum class Tone { Plain, Good, Bad, Note };

/// A share, drawn in a cell of its own.
struct ShareBar {
    double share = 0;
    std::size_t series = 0;
    std::optional<Bounds> interval;
    std::optional<double> baseline;

    bool operator==(const ShareBar&) const = default;
};

struct TableCell {
    TableCell(const ShareBar& drawn) : order(drawn.share), bar(drawn) {}
    TableCell(const std::string& words = {}, Tone tint = Tone::Plain) : text(qs(words).simplified()), tone(tint) {}
    TableCell(const char* words) : text(words) {}
    TableCell(const std::string& words, double number) : text(qs(words)), order(number) {}
    TableCell(std::size_t count) : text(QString::number(count)), order(static_cast<double>(count)) {}

    QString text;
    Tone tone = Tone::Plain;
    std::optional<double> order;       ///< by which a number sorts
    std::optional<std::size_t> series; ///< whose colour stands before the text
    std::optional<ShareBar> bar;
    QString explanation; ///< shown on hover, in place of the text
    /// What its editor starts with. A cell without it cannot be edited.
    std::optional<QString> editable;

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

/// A table that sorts and copies. Rows are numbered as they were given, however they are sorted.
class RowsView : public QTreeView {
    Q_OBJECT

public:
    /// `title` is what a screen reader calls it.
    RowsView(const QString& name, const QString& title);

    /// Keeps the selection and the scrolling if the table keeps its shape.
    void setRows(Rows rows);
    /// Shown while there are no rows.
    void setPlaceholder(const QString& text);
    /// -1 for none. It emits nothing.
    void markRow(int row, int column = 0);
    /// -1 for none.
    int currentRow() const;
    std::vector<int> selectedRows() const;
    /// Hides the rows in which no cell holds these words.
    void setFilter(const QString& words);
    void editCell(int row, int column);

signals:
    /// By mouse or keyboard.
    void rowChosen(int row, int column);
    void rowOpened(int row);
    void rowsSelected();
    void cellEdited(int row, int column, const QString& text);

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
