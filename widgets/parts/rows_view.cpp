#include "widgets/parts/rows_view.h"

#include "widgets/parts/copying.h"

#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>

namespace statelens {

class RowsModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const Rows& table() const { return table_; }

    void set(Rows table) {
        if (table.headers == table_.headers && table.rows.size() == table_.rows.size() && !table.rows.empty()) {
            table_ = std::move(table);
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
            return;
        }
        beginResetModel();
        table_ = std::move(table);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(table_.headers.size());
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        const QString title = orientation == Qt::Horizontal ? table_.headers.value(section) : "";
        return role == Qt::DisplayRole ? title : role == Qt::ToolTipRole ? plainTip(title) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) {
            return {};
        }
        const TableCell& cell = table_.rows.at(index.row()).at(index.column());
        const std::array tints{QColor(), colours::right, colours::wrong, colours::changed};
        switch (role) {
        case Qt::DisplayRole:
            return cell.text;
        case Qt::ToolTipRole:
            return plainTip(cell.text);
        case Qt::UserRole:
            return cell.order ? QVariant(*cell.order) : QVariant(cell.text);
        case Qt::DecorationRole:
            return cell.swatch.isValid() ? cell.swatch : QVariant();
        case Qt::BackgroundRole:
            return cell.tone == Tone::Plain ? QVariant()
                                            : colours::faint(tints.at(static_cast<std::size_t>(cell.tone)), 55);
        default:
            return {};
        }
    }

private:
    Rows table_;
};

RowsView::RowsView(const QString& name) : rows_(new RowsModel(this)), sorted_(new QSortFilterProxyModel(this)) {
    constexpr int rowsMeasured = 30;
    setObjectName(name);
    sorted_->setSourceModel(rows_);
    sorted_->setSortRole(Qt::UserRole);
    setModel(sorted_);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setSelectionMode(ExtendedSelection);
    setIconSize({10, 10});
    header()->setSortIndicator(-1, Qt::AscendingOrder);
    header()->setSortIndicatorClearable(true);
    header()->setResizeContentsPrecision(rowsMeasured);
    setSortingEnabled(true);
    makeCopyable(this);
    connect(this, &QTreeView::clicked, this, &RowsView::choose);
    connect(this, &QTreeView::activated, this,
            [this](const QModelIndex& index) { emit rowOpened(sorted_->mapToSource(index).row()); });
}

void RowsView::setRows(Rows rows) {
    if (rows != rows_->table()) {
        const QScopedValueRollback quiet(isQuiet_, true);
        rows_->set(std::move(rows));
        fitColumns();
    }
}

void RowsView::setPlaceholder(const QString& text) {
    placeholder_ = text;
    viewport()->update();
}

void RowsView::markRow(int row) {
    const QScopedValueRollback quiet(isQuiet_, true);
    const QModelIndex wanted = sorted_->mapFromSource(rows_->index(row, 0));
    if (wanted.row() != currentIndex().row() || !selectionModel()->hasSelection()) {
        setCurrentIndex(wanted);
    }
}

void RowsView::fitColumns() {
    constexpr int widest = 340;
    constexpr int leastStretched = 160;
    const int stretched = rows_->table().stretched;
    int spare = viewport()->width();
    for (int column = 0; column < header()->count(); ++column) {
        if (column != stretched) {
            const int width =
                std::min(widest, std::max(sizeHintForColumn(column) + 8, header()->sectionSizeHint(column)));
            setColumnWidth(column, width);
            spare -= width;
        }
    }
    header()->setStretchLastSection(stretched < 0);
    if (stretched >= 0) {
        setColumnWidth(stretched, std::max(leastStretched, spare));
    }
}

void RowsView::choose(const QModelIndex& index) {
    if (!isQuiet_ && index.isValid()) {
        emit rowChosen(sorted_->mapToSource(index).row(), index.column());
    }
}

void RowsView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTreeView::selectionChanged(selected, deselected);
    if (selected.size() == 1 && selected.front().height() == 1) {
        choose(selected.front().topLeft());
    }
}

void RowsView::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    fitColumns();
}

void RowsView::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (rows_->table().rows.empty()) {
        QPainter painter(viewport());
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    }
}

} // namespace statelens
