#include "widgets/parts/rows_view.h"

#include "widgets/parts/copying.h"

#include "widgets/parts/painting.h"
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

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

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        const bool isEditable = index.isValid() && cellAt(index).editable;
        return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, isEditable);
    }

    const TableCell& cellAt(const QModelIndex& index) const { return table_.rows.at(index.row()).at(index.column()); }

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
        const TableCell& cell = cellAt(index);
        constexpr std::array tints{Role::Surface, Role::RightTint, Role::WrongTint, Role::NoteTint};
        switch (role) {
        case Qt::DisplayRole:
            return cell.text;
        case Qt::ToolTipRole:
            return plainTip(cell.explanation.isEmpty() ? cell.text : cell.explanation);
        case Qt::EditRole:
            return cell.editable.value_or(cell.text);
        case Qt::UserRole:
            return cell.order ? QVariant(*cell.order) : QVariant(cell.text);
        case Qt::DecorationRole:
            return cell.series ? design::seriesColour(*cell.series) : QVariant();
        case Qt::BackgroundRole:
            return cell.tone == Tone::Plain ? QVariant()
                                            : design::colour(tints.at(static_cast<std::size_t>(cell.tone)));
        default:
            return {};
        }
    }

private:
    Rows table_;
};

namespace {

/// Draws bars, and hands an edit to the view's owner, who decides what it changes.
class RowsDelegate : public QStyledItemDelegate {
public:
    RowsDelegate(RowsView* view, const RowsModel& rows, const QSortFilterProxyModel& sorted)
        : QStyledItemDelegate(view), view_(view), rows_(rows), sorted_(sorted) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const std::optional<ShareBar>& bar = rows_.cellAt(sorted_.mapToSource(index)).bar;
        if (!bar) {
            return;
        }
        const double middle = QRectF(option.rect).center().y();
        const QRectF track(option.rect.left() + 6, middle - 4, option.rect.width() - 12, 8);
        const auto xOf = [&](double share) { return track.left() + std::clamp(share, 0.0, 1.0) * track.width(); };
        paintBar(*painter, track, bar->share, design::seriesColour(bar->series));
        if (bar->interval) {
            painter->fillRect(
                QRectF(QPointF(xOf(bar->interval->low), middle - 8), QPointF(xOf(bar->interval->high), middle - 6)),
                design::colour(Role::Ink));
        }
        if (bar->baseline) {
            painter->fillRect(QRectF(xOf(*bar->baseline) - 1, middle - 4, 2, 13), design::colour(Role::Ink));
        }
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QSize usual = QStyledItemDelegate::sizeHint(option, index);
        return rows_.cellAt(sorted_.mapToSource(index)).bar ? usual.expandedTo({70, 0}) : usual;
    }

    void setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const override {
        const QString text = qobject_cast<QLineEdit*>(editor)->text();
        if (text != index.data(Qt::EditRole)) {
            emit view_->cellEdited(sorted_.mapToSource(index).row(), index.column(), text);
        }
    }

private:
    RowsView* view_;
    const RowsModel& rows_;
    const QSortFilterProxyModel& sorted_;
};

} // namespace

RowsView::RowsView(const QString& name, const QString& title)
    : rows_(new RowsModel(this)), sorted_(new QSortFilterProxyModel(this)) {
    constexpr int rowsMeasured = 30;
    setObjectName(name);
    sorted_->setSourceModel(rows_);
    sorted_->setSortRole(Qt::UserRole);
    sorted_->setFilterKeyColumn(-1);
    sorted_->setFilterCaseSensitivity(Qt::CaseInsensitive);
    setModel(sorted_);
    setItemDelegate(new RowsDelegate(this, *rows_, *sorted_));
    setAccessibleName(title);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setSelectionMode(ExtendedSelection);
    setIconSize({10, 10});
    header()->setSortIndicator(-1, Qt::AscendingOrder);
    header()->setSortIndicatorClearable(true);
    header()->setResizeContentsPrecision(rowsMeasured);
    setSortingEnabled(true);
    setHeaderHidden(true);
    makeCopyable(this);
    connect(header(), &QHeaderView::sortIndicatorChanged, this, &RowsView::fitColumns);
    connect(this, &QTreeView::clicked, this, &RowsView::choose);
    connect(this, &QTreeView::activated, this,
            [this](const QModelIndex& index) { emit rowOpened(sorted_->mapToSource(index).row()); });
}

void RowsView::setRows(Rows rows) {
    if (rows != rows_->table()) {
        const QScopedValueRollback quiet(isQuiet_, true);
        // Headers above nothing would only hide the placeholder's point.
        setHeaderHidden(rows.rows.empty());
        setHorizontalScrollBarPolicy(rows.rows.empty() ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAsNeeded);
        const bool keepsItsRows = rows.rows.size() == rows_->table().rows.size();
        const std::vector<int> selected = keepsItsRows ? selectedRows() : std::vector<int>();
        rows_->set(std::move(rows));
        // A new column resets the model, and the user's selection should outlast that.
        for (const int row : selected) {
            selectionModel()->select(sorted_->mapFromSource(rows_->index(row, 0)),
                                     QItemSelectionModel::Select | QItemSelectionModel::Rows);
        }
        fitColumns();
    }
}

void RowsView::setPlaceholder(const QString& text) {
    placeholder_ = text;
    viewport()->update();
}

void RowsView::markRow(int row, int column) {
    const QScopedValueRollback quiet(isQuiet_, true);
    const QModelIndex wanted = sorted_->mapFromSource(rows_->index(row, column));
    if (wanted.row() != currentIndex().row() || !selectionModel()->isSelected(wanted)) {
        selectionModel()->setCurrentIndex(wanted, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
}

int RowsView::currentRow() const {
    return sorted_->mapToSource(currentIndex()).row();
}

std::vector<int> RowsView::selectedRows() const {
    std::vector<int> rows;
    for (const QModelIndex& index : selectionModel()->selectedRows()) {
        rows.push_back(sorted_->mapToSource(index).row());
    }
    std::ranges::sort(rows);
    return rows;
}

void RowsView::setFilter(const QString& words) {
    const QScopedValueRollback quiet(isQuiet_, true);
    sorted_->setFilterFixedString(words.trimmed());
}

void RowsView::editCell(int row, int column) {
    const QModelIndex index = sorted_->mapFromSource(rows_->index(row, column));
    setCurrentIndex(index);
    edit(index);
}

void RowsView::fitColumns() {
    constexpr int widest = 340;
    constexpr int leastStretched = 110;
    const int stretched = rows_->table().stretched;
    int spare = viewport()->width();
    for (int column = 0; column < header()->count(); ++column) {
        if (column != stretched) {
            const int arrow = header()->sortIndicatorSection() == column ? 18 : 0;
            const int headingWidth = fontMetrics().horizontalAdvance(rows_->table().headers[column]) + 14 + arrow;
            const int width = std::min(widest, std::max(sizeHintForColumn(column) + 8, headingWidth));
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
    if (!isQuiet_) {
        emit rowsSelected();
    }
}

void RowsView::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    fitColumns();
}

void RowsView::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (sorted_->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(design::colour(Role::Quiet));
        painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         rows_->table().rows.empty() ? placeholder_ : "No row holds these words.");
    }
}

} // namespace statelens
