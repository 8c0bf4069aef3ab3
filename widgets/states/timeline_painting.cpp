#include "widgets/states/timeline_view.h"

#include "widgets/parts/controls.h"
#include "widgets/parts/painting.h"

#include <QScrollBar>

namespace statelens {
namespace {

constexpr int letterColumnWidth = 36;

/// `area` is the part of the mark that is in view, so its words never scroll away.
void paintMark(QPainter& painter, const QRectF& area, const TimelineMark& mark, const QColor& ofRun) {
    using enum TimelineMark::Kind;
    const QRectF block = area.adjusted(1, 0, -1, 0);
    const QRectF words = area.adjusted(7, 0, -4, 0);
    switch (mark.kind) {
    case Nothing:
        break;
    case Gold:
        paintBlock(painter, block, design::colour(Role::Gold));
        paintText(painter, words, qs(mark.text), design::colour(Role::Ink));
        break;
    case Right:
        painter.fillRect(QRectF(area.left(), area.center().y() - 1, area.width(), 3), ofRun);
        break;
    case Wrong:
        paintBlock(painter, block, design::colour(Role::WrongTint), design::colour(Role::Wrong));
        paintText(painter, words, qs(mark.text), design::colour(Role::Wrong));
        break;
    case Unchecked:
        paintBlock(painter, block, design::colour(Role::Surface), ofRun);
        paintText(painter, words, qs(mark.text), design::colour(Role::Ink));
        break;
    case Unread:
        painter.fillRect(
            block.adjusted(painter.fontMetrics().horizontalAdvance(qs(mark.text)) + 12, 3, 0, -3).intersected(block),
            QBrush(design::colour(Role::Control), Qt::BDiagPattern));
        [[fallthrough]];
    case NotAnnotated:
    case NoAnswer:
        paintText(painter, words, qs(mark.text), design::colour(Role::Quiet));
        break;
    }
}

} // namespace

QRectF TimelineView::lineOf(const QRect& cell, std::size_t line) const {
    constexpr int extraOfGold = 3;
    if (line == 0) {
        return QRect(cell.left(), cell.top() + 4, cell.width(), lineHeight() + extraOfGold - 1);
    }
    return QRect(cell.left(), cell.top() + 4 + extraOfGold + static_cast<int>(line) * lineHeight(), cell.width(),
                 lineHeight() - 1);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const QRect all = viewport()->rect();
    if (!states_.transcript()) {
        return;
    }
    const QRect cells = all.adjusted(labelWidth, headerHeight(), 0, 0);
    const QRect selected = cellRect(states_.step(), 0);
    painter.fillRect(QRect(selected.left(), 0, selected.width(), all.height()) & all.adjusted(labelWidth, 0, 0, 0),
                     design::faint(design::colour(Role::Selected), 150));
    if (rows_.empty()) {
        painter.setPen(design::colour(Role::Quiet));
        painter.drawText(cells, Qt::AlignCenter,
                         isListed_ ? "Neither the gold layer nor a run has named an entity here yet."
                                   : "Listing the entities…");
    }
    for (std::size_t row = verticalScrollBar()->value() / rowHeight();
         row < rows_.size() && cellRect(0, row).top() < all.height(); ++row) {
        painter.setClipRect(all.adjusted(0, headerHeight(), 0, 0));
        paintLabels(painter, row);
        painter.setClipRect(cells);
        paintMarks(painter, row);
    }
    if (const std::optional<std::size_t> row = selectedRow()) {
        painter.setClipRect(cells);
        paintBlock(painter, cellRect(states_.step(), *row), Qt::transparent, design::colour(Role::Accent));
    }
    painter.setClipping(false);
    paintHeader(painter);
}

void TimelineView::paintHeader(QPainter& painter) const {
    constexpr std::size_t mostBytes = 300;
    painter.fillRect(0, headerHeight() - 1, viewport()->width(), 1, design::colour(Role::Line));
    painter.setClipRect(labelWidth, 0, viewport()->width(), headerHeight());
    painter.setFont(design::font(TypeSize::Small));
    const QFontMetrics metrics = painter.fontMetrics();
    const auto [first, end] = visibleSteps();
    for (std::size_t step = first; step < end; ++step) {
        const QRectF number(cellRect(step, 0).left() + 7, 2, stepWidth() - 12, lineHeight());
        const bool isLeftOut = isListed_ && !countedSteps_.contains(step);
        paintText(painter, number, QString(isLeftOut ? "%1 · not in metrics" : "%1").arg(step),
                  design::colour(Role::Quiet));
        // The text takes two lines, and breaks at the last space that fits on the first.
        const QString text = qs(states_.transcript()->steps[step].text.substr(0, mostBytes)).simplified();
        const QString fitting = metrics.elidedText(text, Qt::ElideRight, static_cast<int>(number.width()));
        const qsizetype space = fitting == text ? -1 : fitting.lastIndexOf(' ');
        paintText(painter, number.translated(0, lineHeight() - 1), space > 0 ? text.left(space) : text,
                  design::colour(Role::Ink));
        if (space > 0) {
            paintText(painter, number.translated(0, 2 * lineHeight() - 3), text.mid(space), design::colour(Role::Ink));
        }
    }
}

void TimelineView::paintLabels(QPainter& painter, std::size_t row) const {
    const TimelineRow& subject = rows_[row];
    const QRect cell(10, cellRect(0, row).top(), labelWidth - letterColumnWidth - 14, rowHeight());
    painter.fillRect(0, cell.bottom(), viewport()->width(), 1, design::colour(Role::Line));
    QFont face = font();
    face.setBold(subject.entity == session_.selection().entity());
    painter.setFont(face);
    const bool hasSecondLine = !states_.runs().empty();
    paintText(painter, lineOf(cell, 0), qs(hasSecondLine ? subject.entity : subject.entity + " · " + subject.attribute),
              design::colour(Role::Ink));
    painter.setFont(design::font(TypeSize::Small));
    if (hasSecondLine) {
        paintText(painter, lineOf(cell, 1), qs(subject.attribute), design::colour(Role::Quiet));
    }
    const QRect letters(labelWidth - letterColumnWidth, cell.top(), letterColumnWidth - 4, rowHeight());
    painter.setPen(design::colour(Role::Quiet));
    painter.drawText(lineOf(letters, 0), Qt::AlignRight | Qt::AlignVCenter, "gold");
    for (std::size_t run = 0; run < states_.runs().size(); ++run) {
        painter.setPen(design::seriesColour(states_.runs()[run].series));
        painter.drawText(lineOf(letters, run + 1), Qt::AlignRight | Qt::AlignVCenter, qs(states_.runs()[run].letter));
    }
}

void TimelineView::paintMarks(QPainter& painter, std::size_t row) const {
    const auto [first, end] = visibleSteps();
    std::vector<std::vector<TimelineMark>> marks;
    for (std::size_t step = first; step < end; ++step) {
        marks.push_back(timelineMarksOf(states_, rows_[row], step));
    }
    const QRectF inView(viewport()->rect().adjusted(labelWidth, -rowHeight(), 0, rowHeight()));
    for (std::size_t line = 0; line <= states_.runs().size(); ++line) {
        painter.setFont(line == 0 ? font() : design::font(TypeSize::Small));
        const QColor ofRun = line == 0 ? QColor() : design::seriesColour(states_.runs()[line - 1].series);
        std::size_t begin = 0;
        for (std::size_t next = 1; next <= marks.size(); ++next) {
            if (next == marks.size() || marks[next][line] != marks[begin][line]) {
                const QRect stretch = cellRect(first + begin, row) | cellRect(first + next - 1, row);
                paintMark(painter, lineOf(stretch, line) & inView, marks[begin][line], ofRun);
                begin = next;
            }
        }
    }
}

} // namespace statelens
