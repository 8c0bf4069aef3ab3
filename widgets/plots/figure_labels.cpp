#include "widgets/plots/figure_labels.h"

#include "widgets/parts/controls.h"

namespace statelens {
namespace {

constexpr int labelGap = 10;
constexpr int labelSpacing = 2;

} // namespace

void FigureLabels::set(QString title, const QColor& ink, const QFont& font, std::vector<Label> labels) {
    title_ = std::move(title);
    ink_ = ink;
    font_ = font;
    labels_ = std::move(labels);
    std::ranges::stable_sort(labels_, std::greater(), [](const Label& label) { return label.end.y(); });
}

QFont FigureLabels::titleFont() const {
    QFont bold = font_;
    bold.setBold(true);
    return bold;
}

int FigureLabels::heightOf(const QString& text, const QFont& font, int width) {
    return text.isEmpty() ? 0 : QFontMetrics(font).boundingRect(0, 0, width, 0, Qt::TextWordWrap, text).height();
}

void FigureLabels::reserveRoom(int width) {
    const QFontMetrics metrics(font_);
    labelWidth_ = 0;
    for (const Label& label : labels_) {
        // A word that is wider than the share cannot be wrapped, so it widens the margin, up to half of the figure.
        const int wrapped = metrics.boundingRect(0, 0, 3 * width / 10, 0, Qt::TextWordWrap, qs(label.text)).width();
        labelWidth_ = std::max(labelWidth_, std::min(wrapped + 4, width / 2));
    }
    titleArea_ = {4, 3, width - 8, heightOf(title_, titleFont(), width - 8)};
    mParentPlot->axisRect()->setMinimumMargins({4, titleArea_.height() + 10, labelWidth_ + labelGap + 2, 4});
}

int FigureLabels::neededHeight() const {
    int height = titleArea_.height() + 8;
    for (const Label& label : labels_) {
        height += heightOf(qs(label.text), font_, labelWidth_) + labelSpacing;
    }
    return height;
}

std::map<std::string, QRectF> FigureLabels::places() const {
    const double left = mParentPlot->axisRect()->right() + labelGap;
    std::vector<QRectF> areas;
    // Each label goes down as far as it must to clear the one above. Then any that have run off the bottom go back up.
    double free = titleArea_.bottom() + 4;
    for (const Label& label : labels_) {
        const double height = heightOf(qs(label.text), font_, labelWidth_);
        const double top = std::max(free, mParentPlot->yAxis->coordToPixel(label.end.y()) - height / 2);
        areas.emplace_back(left, top, labelWidth_, height);
        free = top + height + labelSpacing;
    }
    free = mParentPlot->viewport().bottom();
    std::map<std::string, QRectF> byText;
    for (std::size_t index = areas.size(); index > 0; --index) {
        QRectF& area = areas[index - 1];
        area.moveBottom(std::min(area.bottom(), free));
        free = area.top() - labelSpacing;
        byText[labels_[index - 1].text] = area;
    }
    return byText;
}

void FigureLabels::draw(QCPPainter* painter) {
    painter->setFont(titleFont());
    painter->setPen(ink_);
    painter->drawText(titleArea_, Qt::TextWordWrap | Qt::TextDontClip, title_);
    const std::map<std::string, QRectF> areas = places();
    for (const Label& label : labels_) {
        const QRectF& area = areas.at(label.text);
        const QPointF end(mParentPlot->xAxis->coordToPixel(label.end.x()),
                          mParentPlot->yAxis->coordToPixel(label.end.y()));
        if (!label.isStruckOut && mParentPlot->axisRect()->rect().adjusted(0, 0, 3, 0).contains(end.toPoint())) {
            painter->setPen(QPen(label.colour, 0.8, Qt::DotLine));
            painter->drawPolyline(
                QPolygonF({end, {area.left() - labelGap, end.y()}, {area.left() - 2, area.center().y()}}));
        }
        QFont face = font_;
        face.setStrikeOut(label.isStruckOut);
        painter->setFont(face);
        painter->setPen(label.colour);
        painter->drawText(area, Qt::TextWordWrap | Qt::TextDontClip, qs(label.text));
    }
}

} // namespace statelens
