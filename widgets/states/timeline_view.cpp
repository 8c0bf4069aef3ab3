// The timeline's rows, its geometry, and what the mouse and the keys do. timeline_painting.cpp draws it.

#include "widgets/states/timeline_view.h"

#include "widgets/parts/controls.h"

#include <QHelpEvent>
#include <QScrollBar>
#include <QToolTip>

namespace statelens {
namespace {

void scrollInto(QScrollBar& bar, int begin, int size, int room) {
    bar.setValue(std::min(begin, std::max(bar.value(), begin + size - room)));
}

} // namespace

TimelineView::TimelineView(Session& session, const StateGridModel& states) : session_(session), states_(states) {
    setObjectName("timeline");
    setAccessibleName("Timeline of each entity's states");
    setMinimumHeight(150);
    connect(&states, &StateGridModel::modelReset, this, &TimelineView::listRows);
    connect(&states, &StateGridModel::dataChanged, this, [this](const QModelIndex& first, const QModelIndex& last) {
        addPredictedRows(first.row(), last.row() + 1);
    });
    connect(&session.selection(), &SelectionModel::changed, this, &TimelineView::followSelection);
}

void TimelineView::listRows() {
    listing_.cancel();
    rows_.clear();
    knownRows_.clear();
    countedSteps_.clear();
    followed_.reset();
    isListed_ = false;
    fitScrollBars();
    if (!states_.transcript()) {
        return;
    }
    listing_.ask(
        [transcript = states_.transcript(), layer = states_.layer()](const Task& task) {
            return std::pair(timelineRowsOf(*transcript, layer, task), worldOf(*transcript).contextSteps(*transcript));
        },
        [this](std::pair<std::vector<TimelineRow>, std::vector<std::size_t>> listed) {
            rows_ = std::move(listed.first);
            knownRows_ = {rows_.begin(), rows_.end()};
            countedSteps_ = {listed.second.begin(), listed.second.end()};
            isListed_ = true;
            addPredictedRows(0, states_.stepCount());
            followSelection();
        });
}

void TimelineView::addPredictedRows(std::size_t first, std::size_t end) {
    for (std::size_t run = 0; isListed_ && run < states_.runs().size(); ++run) {
        for (std::size_t step = first; step < end; ++step) {
            for (const Fact& fact : states_.predictedAt(run, step).value_or(State())) {
                if (const TimelineRow row{fact.entity, fact.attribute}; knownRows_.insert(row).second) {
                    const auto last = std::ranges::find(rows_.rbegin(), rows_.rend(), row.entity, &TimelineRow::entity);
                    rows_.insert(last == rows_.rend() ? rows_.end() : last.base(), row);
                }
            }
        }
    }
    fitScrollBars();
}

int TimelineView::stepWidth() const {
    const int letter = fontMetrics().averageCharWidth();
    const int fitting =
        (viewport()->width() - labelWidth) / static_cast<int>(std::max<std::size_t>(1, states_.stepCount()));
    return std::clamp(fitting, 17 * letter, 48 * letter);
}

int TimelineView::lineHeight() const {
    return fontMetrics().height() + 2;
}

int TimelineView::headerHeight() const {
    return 3 * lineHeight() + 2;
}

int TimelineView::rowHeight() const {
    return static_cast<int>(1 + states_.runs().size()) * lineHeight() + 11;
}

QRect TimelineView::cellRect(std::size_t step, std::size_t row) const {
    return {labelWidth + static_cast<int>(step) * stepWidth() - horizontalScrollBar()->value(),
            headerHeight() + static_cast<int>(row) * rowHeight() - verticalScrollBar()->value(), stepWidth(),
            rowHeight()};
}

std::pair<std::size_t, std::size_t> TimelineView::visibleSteps() const {
    const int left = horizontalScrollBar()->value();
    const std::size_t end = (left + std::max(0, viewport()->width() - labelWidth) + stepWidth() - 1) / stepWidth();
    return {std::min<std::size_t>(left / stepWidth(), states_.stepCount()), std::min(end, states_.stepCount())};
}

std::optional<std::size_t> TimelineView::stepAt(const QPoint& point) const {
    const std::size_t step = (point.x() - labelWidth + horizontalScrollBar()->value()) / stepWidth();
    return point.x() >= labelWidth && step < states_.stepCount() ? std::optional(step) : std::nullopt;
}

std::optional<std::size_t> TimelineView::rowAt(const QPoint& point) const {
    const std::size_t row = (point.y() - headerHeight() + verticalScrollBar()->value()) / rowHeight();
    return point.y() >= headerHeight() && row < rows_.size() ? std::optional(row) : std::nullopt;
}

void TimelineView::fitScrollBars() {
    const QSize room = viewport()->size() - QSize(labelWidth, headerHeight());
    horizontalScrollBar()->setRange(0, static_cast<int>(states_.stepCount()) * stepWidth() - room.width());
    horizontalScrollBar()->setPageStep(room.width());
    horizontalScrollBar()->setSingleStep(stepWidth() / 3);
    verticalScrollBar()->setRange(0, static_cast<int>(rows_.size()) * rowHeight() - room.height());
    verticalScrollBar()->setPageStep(room.height());
    verticalScrollBar()->setSingleStep(lineHeight());
    viewport()->update();
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    fitScrollBars();
    followed_.reset();
    followSelection();
    emit visibleStepsChanged();
}

void TimelineView::scrollContentsBy(int across, int /*down*/) {
    viewport()->update();
    if (across != 0) {
        emit visibleStepsChanged();
    }
}

std::optional<std::size_t> TimelineView::selectedRow() const {
    const std::string& entity = session_.selection().entity();
    if (lastRow_ < rows_.size() && rows_[lastRow_].entity == entity) {
        return lastRow_;
    }
    const std::size_t row = std::ranges::find(rows_, entity, &TimelineRow::entity) - rows_.begin();
    return row < rows_.size() ? std::optional(row) : std::nullopt;
}

void TimelineView::followSelection() {
    const StatePlace place(session_.selection().step(), session_.selection().entity());
    // The selection's signal also comes for other reasons, which must not undo the user's scrolling.
    if (!isListed_ || place.first >= states_.stepCount()) {
        return;
    }
    const std::optional<std::size_t> row = selectedRow();
    setAccessibleDescription(describe(place.first, row));
    if (std::exchange(followed_, place) == place) {
        return;
    }
    scrollInto(*horizontalScrollBar(), static_cast<int>(place.first) * stepWidth(), stepWidth(),
               viewport()->width() - labelWidth);
    if (row) {
        const auto rowsOfEntity =
            static_cast<int>(std::ranges::count(std::span(rows_).subspan(*row), place.second, &TimelineRow::entity));
        scrollInto(*verticalScrollBar(), static_cast<int>(*row) * rowHeight(), rowsOfEntity * rowHeight(),
                   viewport()->height() - headerHeight());
    }
    viewport()->update();
}

void TimelineView::select(std::size_t step, std::size_t row) {
    lastRow_ = row;
    followed_.reset();
    session_.selection().selectCell(step, row < rows_.size() ? rows_[row].entity : session_.selection().entity());
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    select(stepAt(event->pos()).value_or(session_.selection().step()), rowAt(event->pos()).value_or(rows_.size()));
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const std::size_t step = session_.selection().step();
    const std::optional<std::size_t> row = selectedRow();
    const std::size_t here = row.value_or(0);
    switch (event->key()) {
    case Qt::Key_Left:
        select(std::max<std::size_t>(step, 1) - 1, here);
        break;
    case Qt::Key_Right:
        select(step + 1, here);
        break;
    case Qt::Key_Up:
        select(step, std::max<std::size_t>(here, 1) - 1);
        break;
    case Qt::Key_Down:
        select(step, row && here + 1 < rows_.size() ? here + 1 : here);
        break;
    case Qt::Key_Home:
        select(0, here);
        break;
    case Qt::Key_End:
        select(states_.stepCount(), here);
        break;
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

QString TimelineView::describe(std::size_t step, std::optional<std::size_t> row) const {
    std::vector<std::string> lines{concat("Step ", step, ": ", states_.transcript()->steps[step].text)};
    if (isListed_ && !countedSteps_.contains(step)) {
        lines.emplace_back("Training and metrics leave this step out.");
    }
    if (row) {
        const std::vector<TimelineMark> marks = timelineMarksOf(states_, rows_[*row], step);
        lines.push_back(concat(rows_[*row].entity, " · ", rows_[*row].attribute, ": ", marks.front().text));
        for (std::size_t run = 0; run < states_.runs().size(); ++run) {
            const TimelineMark& mark = marks[run + 1];
            lines.push_back(
                concat(states_.runs()[run].letter, ": ", mark.kind == TimelineMark::Kind::Right ? "right" : mark.text));
        }
    }
    return qs(join(lines, "\n"));
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !states_.transcript()) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::size_t step = stepAt(help->pos()).value_or(states_.step());
    QToolTip::showText(help->globalPos(), plainTip(describe(step, rowAt(help->pos()))), this);
    return true;
}

} // namespace statelens
