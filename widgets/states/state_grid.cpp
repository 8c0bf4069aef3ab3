#include "widgets/states/state_grid.h"

#include "widgets/parts/controls.h"
#include "widgets/parts/copying.h"
#include "widgets/states/beaker_painting.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace statelens {
namespace {

constexpr int beakerPitch = 24;

/// Draws beakers where it can, gold to the left of predicted, and marks the current step and cell without hiding them.
class CellDelegate : public QStyledItemDelegate {
public:
    CellDelegate(const StateGridModel& model, QTableView* view)
        : QStyledItemDelegate(view), model_(model), view_(view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QColor highlight = design::colour(Role::Accent);
        if (index.row() == view_->currentIndex().row()) {
            painter->fillRect(option.rect, design::faint(highlight, 22));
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
        std::vector<std::optional<alchemy::Beaker>> beakers{asBeaker(cell.gold.value_or(State()))};
        for (const RunCell& run : cell.runs) {
            beakers.push_back(asBeaker(run.predicted.value_or(State())));
        }
        if (std::ranges::count(beakers, std::optional<alchemy::Beaker>()) == std::ssize(beakers)) {
            return false;
        }
        if (const QVariant background = index.data(Qt::BackgroundRole); background.isValid()) {
            painter.fillRect(option.rect, background.value<QColor>());
        }
        const QColor ink = option.palette.color(QPalette::Text);
        const int captionHeight = option.fontMetrics.height();
        QRectF bounds(0, option.rect.top() + 5, 17, option.rect.height() - 6 - captionHeight);
        bounds.moveLeft(QRectF(option.rect).center().x() - 8 -
                        beakerPitch * static_cast<double>(beakers.size() - 1) / 2);
        for (std::size_t place = 0; place < beakers.size(); ++place, bounds.translate(beakerPitch, 0)) {
            if (place > 0 && !cell.runs[place - 1].isRead) {
                painter.setPen(design::colour(Role::Quiet));
                painter.drawText(bounds, Qt::AlignCenter, "…");
            }
            if (!beakers[place]) {
                continue;
            }
            const bool isWrong = place > 0 && cell.runs[place - 1].right == false;
            paintBeaker(painter, bounds, *beakers[place], isWrong ? design::colour(Role::Wrong) : ink);
            painter.setPen(isWrong ? ink : option.palette.color(QPalette::PlaceholderText));
            painter.drawText(
                QRectF(bounds.left() - beakerPitch, bounds.bottom(), bounds.width() + 2 * beakerPitch, captionHeight),
                Qt::AlignCenter,
                place > 0      ? qs(model_.runs()[place - 1].letter) + (isWrong ? "✗" : "")
                : cell.changed ? "Δ"
                               : "");
        }
        return true;
    }

    const StateGridModel& model_;
    QTableView* view_;
};

/// Shows each step's text, which then stays in view however far the entities are scrolled.
class StepHeader : public QHeaderView {
public:
    StepHeader(const StateGridModel& model, QTableView* view)
        : QHeaderView(Qt::Vertical, view), model_(model), view_(view) {
        setSectionsClickable(true);
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int step) const override {
        constexpr int numberWidth = 44;
        painter->fillRect(rect, design::colour(step == view_->currentIndex().row() ? Role::Selected : Role::Surface));
        painter->setPen(design::colour(Role::Line));
        painter->drawLine(rect.bottomLeft(), rect.bottomRight());
        painter->setPen(design::colour(Role::Quiet));
        painter->drawText(rect.adjusted(6, 4, 0, 0), Qt::AlignTop, QString::number(step));
        const QRect area = rect.adjusted(numberWidth, 4, -6, -2);
        const QFontMetrics metrics = painter->fontMetrics();
        // Wrapping leaves the end of each line empty, so less than the whole area can be counted on.
        const int room = area.height() / metrics.height() * (area.width() - 8 * metrics.averageCharWidth());
        painter->setPen(design::colour(Role::Ink));
        painter->drawText(
            area, Qt::AlignTop | Qt::TextWordWrap,
            metrics.elidedText(model_.index(step, 0).data().toString().simplified(), Qt::ElideRight, room));
    }

private:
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
    setVerticalHeader(new StepHeader(*model_, this));
    hideColumn(0);
    connect(model_, &StateGridModel::modelReset, this, [this] { hideColumn(0); });
    setAccessibleName("States by step and entity");
    makeCopyable(this);
    connect(verticalHeader(), &QHeaderView::sectionPressed, this,
            [this](int step) { session_.selection().selectCell(step, session_.selection().entity()); });
    connect(&session.selection(), &SelectionModel::changed, this, &StateGrid::followSelection);
    connect(model_, &StateGridModel::columnsInserted, this, &StateGrid::fitColumns);
}

void StateGrid::showTranscript(const std::string& layer, std::vector<ShownRun> runs) {
    constexpr std::size_t mostStepsAtOnce = 200;
    const std::shared_ptr<const Transcript> transcript = session_.selection().transcript();
    listing_.cancel();
    // A cell has a line for gold and one for each run, and wrapping would push the last one out.
    setWordWrap(runs.empty());
    model_->setTranscript(transcript, layer, std::move(runs));
    const auto addEntities = [this](const std::vector<std::string>& entities) {
        model_->addEntities(entities);
        fitColumns();
        followSelection();
    };
    if (transcript && transcript->steps.size() > mostStepsAtOnce) {
        listing_.ask([=](const Task&) { return entitiesOf(*transcript, layer); }, addEntities);
    } else {
        addEntities(transcript ? entitiesOf(*transcript, layer) : std::vector<std::string>());
    }
}

void StateGrid::fitColumns() {
    const auto& entities = model_->entities();
    const bool drawsBeakers =
        session_.selection().transcript() && session_.selection().transcript()->domain == alchemy::domainName;
    const int sides = 1 + static_cast<int>(model_->runs().size());
    const int entityWidth = drawsBeakers ? std::max(70, beakerPitch * sides + 14) : 170;
    verticalHeader()->setDefaultSectionSize(8 + fontMetrics().height() * std::max(3, drawsBeakers ? 0 : sides + 1));
    horizontalHeader()->setDefaultSectionSize(entityWidth);
    const int spare = width() - 16 - entityWidth * static_cast<int>(entities.size());
    verticalHeader()->setFixedWidth(std::max(280, spare));
    updateGeometries();
}

void StateGrid::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void StateGrid::followSelection() {
    const QScopedValueRollback following(isFollowing_, true);
    const SelectionModel& selection = session_.selection();
    model_->setStep(selection.step());
    const auto& entities = model_->entities();
    const auto found = std::ranges::find(entities, selection.entity());
    const int column = found == entities.end() ? 0 : 1 + static_cast<int>(found - entities.begin());
    setCurrentIndex(model_->index(static_cast<int>(selection.step()), column));
    // The hidden column cannot be scrolled to, so the row is found by its first entity.
    if (column == 0 && !entities.empty()) {
        scrollTo(model_->index(static_cast<int>(selection.step()), std::max(1, columnAt(0))));
    }
}

void StateGrid::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    viewport()->update();
    verticalHeader()->viewport()->update();
    if (!isFollowing_ && current.isValid()) {
        session_.selection().selectCell(current.row(),
                                        current.column() == 0 ? "" : model_->entities().at(current.column() - 1));
    }
}

} // namespace statelens
