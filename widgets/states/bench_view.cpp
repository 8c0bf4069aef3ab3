#include "widgets/states/bench_view.h"

#include "widgets/parts/controls.h"
#include "widgets/states/beaker_painting.h"

#include <QMouseEvent>

namespace statelens {
namespace {

constexpr double labelWidth = 52;
constexpr double lineHeight = 22;

void paintEntry(QPainter& painter, const QRectF& area, const std::optional<State>& facts, const QColor& outline,
                const QString& caption) {
    if (const auto units = facts ? asBeaker(*facts) : std::nullopt) {
        const double height = std::min({120.0, area.height() - lineHeight - 6, 2 * (area.width() - 22)});
        const double width = height / 2;
        const QRectF glass(area.center().x() - width / 2, area.center().y() - (height + lineHeight) / 2, width, height);
        paintBeaker(painter, glass, *units, outline);
        painter.setPen(outline);
        painter.drawText(QRectF(area.left(), glass.bottom(), area.width(), lineHeight), Qt::AlignCenter, caption);
    }
}

QString verdictOn(const RunCell& cell) {
    const QString mark = cell.right ? (*cell.right ? "✓ " : "✗ ") : "";
    const auto probability = cell.alternatives.empty() ? std::nullopt : cell.alternatives.front().probability;
    return mark + (probability ? QString::number(100 * *probability, 'f', 0) + "%" : "");
}

} // namespace

BenchView::BenchView(Session& session, const StateGridModel& model) : session_(session), model_(model) {
    setMinimumSize(380, 130);
    connect(&model, &StateGridModel::columnsInserted, this, &BenchView::refresh);
    connect(&session, &Session::selectionChanged, this, &BenchView::refresh);
    connect(&model, &StateGridModel::modelReset, this, &BenchView::refresh);
    connect(&model, &StateGridModel::dataChanged, this, &BenchView::refresh);
}

void BenchView::refresh() {
    cells_.clear();
    for (const std::string& entity : model_.entities()) {
        cells_.push_back(model_.cell(session_.selection().step, entity));
    }
    setVisible(!cells_.empty() && session_.transcript() && session_.transcript()->domain == alchemy::domainName);
    update();
}

QRectF BenchView::columnOf(std::size_t entity) const {
    const double columnWidth = std::min(110.0, (width() - labelWidth) / static_cast<double>(cells_.size()));
    return {labelWidth + columnWidth * static_cast<double>(entity), 0, columnWidth, static_cast<double>(height())};
}

void BenchView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor ink = palette().color(QPalette::WindowText);
    const std::vector<ShownRun>& runs = model_.runs();
    const double rowHeight = height() / static_cast<double>(1 + runs.size());
    for (std::size_t row = 0; !runs.empty() && row <= runs.size(); ++row) {
        const QRectF label(10, static_cast<double>(row) * rowHeight, labelWidth, rowHeight - lineHeight);
        painter.drawText(label, Qt::AlignVCenter, row == 0 ? "Gold" : qs(runs[row - 1].letter));
        painter.fillRect(QRectF(0, label.top() + 4, 4, rowHeight - 8),
                         row == 0 ? Qt::transparent : runs[row - 1].colour);
    }
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        const StateCell& cell = cells_[index];
        const std::string& entity = model_.entities().at(index);
        QRectF area = columnOf(index);
        if (entity == session_.selection().entity) {
            painter.fillRect(area, colours::faint(palette().color(QPalette::Active, QPalette::Highlight), 35));
        }
        area.setHeight(rowHeight);
        paintEntry(painter, area, cell.gold, ink,
                   fontMetrics().horizontalAdvance(qs(entity)) < area.width() - 4 ? qs(entity) : qs(entity).right(1));
        for (const RunCell& run : cell.runs) {
            area.translate(0, rowHeight);
            paintEntry(painter, area, run.predicted, run.right ? (*run.right ? colours::right : colours::wrong) : ink,
                       verdictOn(run));
        }
    }
}

void BenchView::mousePressEvent(QMouseEvent* event) {
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        if (columnOf(index).contains(event->position())) {
            session_.selectCell(session_.selection().step, model_.entities().at(index));
            return;
        }
    }
}

} // namespace statelens
