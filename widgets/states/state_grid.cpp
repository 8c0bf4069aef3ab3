#include "widgets/states/state_grid.h"

#include "widgets/parts/controls.h"
#include "widgets/states/beaker_painting.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace statelens {
namespace {

constexpr int stepHeight = 52;

/// Draws beakers where it can, gold to the left of predicted, and marks the current step and cell without hiding them.
class CellDelegate : public QStyledItemDelegate {
public:
    CellDelegate(const StateGridModel& model, QTableView* view)
        : QStyledItemDelegate(view), model_(model), view_(view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QColor highlight = option.palette.color(QPalette::Active, QPalette::Highlight);
        if (index.row() == view_->currentIndex().row()) {
            painter->fillRect(option.rect, colours::faint(highlight, 35));
        }
        if (index.column() == 0 || !paintBeakers(*painter, option, index)) {
            QStyleOptionViewItem plain = option;
            plain.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus);
            QStyledItemDelegate::paint(painter, plain, index);
        }
        if (index == view_->currentIndex()) {
            painter->setPen(QPen(highlight, 2));
            painter->drawRect(option.rect.adjusted(1, 1, -1, -1));
        }
    }

private:
    bool paintBeakers(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
        const StateCell cell = model_.cell(index.row(), model_.entities().at(index.column() - 1));
        std::vector<alchemy::Beaker> beakers;
        for (const auto& facts : {cell.gold, cell.predicted}) {
            if (const auto beaker = facts ? asBeaker(*facts) : std::nullopt) {
                beakers.push_back(*beaker);
            }
        }
        if (beakers.empty()) {
            return false;
        }
        if (const QVariant background = index.data(Qt::BackgroundRole); background.isValid()) {
            painter.fillRect(option.rect, background.value<QColor>());
        }
        constexpr double pitch = 30;
        QRectF bounds(0, option.rect.top() + 7, 20, option.rect.height() - 14);
        bounds.moveLeft(QRectF(option.rect).center().x() - 10 - pitch * static_cast<double>(beakers.size() - 1) / 2);
        for (const alchemy::Beaker& units : beakers) {
            const bool isWrong = &units == &beakers.back() && !cell.right.value_or(true);
            paintBeaker(painter, bounds, units, isWrong ? colours::wrong : option.palette.color(QPalette::Text));
            bounds.translate(pitch, 0);
        }
        return true;
    }

    const StateGridModel& model_;
    QTableView* view_;
};

} // namespace

StateGrid::StateGrid(Session& session, const QString& name) : session_(session), model_(new StateGridModel(this)) {
    setObjectName(name);
    setModel(model_);
    setItemDelegate(new CellDelegate(*model_, this));
    setSelectionMode(NoSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setTabKeyNavigation(false);
    verticalHeader()->setDefaultSectionSize(stepHeight);
    connect(&session, &Session::selectionChanged, this, &StateGrid::followSelection);
    connect(model_, &StateGridModel::columnsInserted, this, &StateGrid::fitColumns);
}

void StateGrid::showTranscript(const std::string& layer) {
    const Transcript* transcript = session_.transcript();
    model_->setTranscript(
        transcript != nullptr ? std::shared_ptr<const Transcript>(session_.corpus(), transcript) : nullptr, layer);
    fitColumns();
    followSelection();
}

void StateGrid::fitColumns() {
    const auto& entities = model_->entities();
    const bool drawsBeakers =
        !entities.empty() && asBeaker(model_->cell(0, entities.front()).gold.value_or(statelens::State()));
    const int entityWidth = drawsBeakers ? 76 : 170;
    horizontalHeader()->setDefaultSectionSize(entityWidth);
    setColumnWidth(0, std::max(260, viewport()->width() - entityWidth * static_cast<int>(entities.size())));
}

void StateGrid::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void StateGrid::followSelection() {
    const QScopedValueRollback following(isFollowing_, true);
    const Selection& selection = session_.selection();
    const auto& entities = model_->entities();
    const auto found = std::ranges::find(entities, selection.entity);
    const int column = found == entities.end() ? 0 : 1 + static_cast<int>(found - entities.begin());
    setCurrentIndex(model_->index(static_cast<int>(selection.step), column));
}

void StateGrid::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    viewport()->update();
    if (!isFollowing_ && current.isValid()) {
        session_.selectCell(current.row(), current.column() == 0 ? "" : model_->entities().at(current.column() - 1));
    }
}

} // namespace statelens
