#include "widgets/states/bench_view.h"

#include "widgets/parts/controls.h"
#include "widgets/states/beaker_painting.h"

#include <QMouseEvent>

namespace statelens {
namespace {

constexpr double labelWidth = 40;
constexpr double lineHeight = 16;

void paintEntry(QPainter& painter, const QRectF& area, const std::optional<State>& facts, const QColor& outline,
                const QString& caption) {
    if (const auto units = facts ? asBeaker(*facts) : std::nullopt) {
        const double height = std::min({120.0, area.height() - lineHeight - 6, 2 * (area.width() - 12)});
        const double width = height / 2;
        const QRectF glass(area.center().x() - width / 2, area.center().y() - (height + lineHeight) / 2, width, height);
        paintBeaker(painter, glass, *units, outline);
        painter.setPen(outline);
        painter.drawText(QRectF(area.left(), glass.bottom(), area.width(), lineHeight), Qt::AlignCenter, caption);
    }
}

QString verdictOn(const RunCell& cell) {
    const QString mark = cell.right ? (*cell.right ? "✓" : "✗") : "";
    const auto probability = cell.alternatives.empty() ? std::nullopt : cell.alternatives.front().probability;
    return mark + (probability ? QString::number(100 * *probability, 'f', 0) + "%" : "");
}

} // namespace

BenchView::BenchView(Session& session, const StateGridModel& model) : session_(session), model_(model) {
    setMinimumSize(300, 110);
    setAccessibleName("The beakers");
    connect(&session.selection(), &SelectionModel::changed, this, qOverload<>(&QWidget::update));
    connect(&model, &StateGridModel::stepChanged, this, &BenchView::refresh);
}

void BenchView::refresh() {
    cells_.clear();
    for (const std::string& entity : model_.entities()) {
        cells_.push_back(model_.cell(model_.step(), entity));
    }
    setVisible(!cells_.empty() && model_.transcript() && model_.transcript()->domain == alchemy::domainName);
    update();
}

QRectF BenchView::columnOf(std::size_t entity) const {
    const double columnWidth = std::min(110.0, (width() - labelWidth) / static_cast<double>(cells_.size()));
    return {labelWidth + columnWidth * static_cast<double>(entity), 0, columnWidth, static_cast<double>(height())};
}

void BenchView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor ink = design::colour(Role::Ink);
    painter.setFont(design::font(TypeSize::Small));
    const std::vector<ShownRun>& runs = model_.runs();
    const double rowHeight = height() / static_cast<double>(1 + runs.size());
    for (std::size_t row = 0; !runs.empty() && row <= runs.size(); ++row) {
        const QRectF label(10, static_cast<double>(row) * rowHeight, labelWidth, rowHeight - lineHeight);
        painter.setPen(ink);
        painter.drawText(label, Qt::AlignVCenter, row == 0 ? "Gold" : qs(runs[row - 1].letter));
        painter.fillRect(QRectF(0, label.top() + 4, 4, rowHeight - 8),
                         row == 0 ? Qt::transparent : design::seriesColour(runs[row - 1].series));
    }
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        const StateCell& cell = cells_[index];
        const std::string& entity = model_.entities().at(index);
        QRectF area = columnOf(index);
        if (entity == session_.selection().entity()) {
            painter.fillRect(area, design::colour(Role::Selected));
        }
        area.setHeight(rowHeight);
        paintEntry(painter, area, cell.gold, ink,
                   fontMetrics().horizontalAdvance(qs(entity)) < area.width() - 4 ? qs(entity) : qs(entity).right(1));
        for (const RunCell& run : cell.runs) {
            area.translate(0, rowHeight);
            paintEntry(painter, area, run.predicted,
                       run.right ? (*run.right ? design::colour(Role::Right) : design::colour(Role::Wrong)) : ink,
                       verdictOn(run));
        }
    }
}

void BenchView::mousePressEvent(QMouseEvent* event) {
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        if (columnOf(index).contains(event->position())) {
            session_.selection().selectCell(session_.selection().step(), model_.entities().at(index));
            return;
        }
    }
}

} // namespace statelens
