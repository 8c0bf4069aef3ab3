#include "widgets/states/beaker_painting.h"

#include <QPainterPath>

namespace statelens {
namespace {

QColor colourOf(alchemy::Colour colour) {
    constexpr std::array<QRgb, alchemy::allColours.size()> inAlphabeticalOrder{0x7a5230, 0x3a9d4f, 0xf28c1e,
                                                                               0x8e55b8, 0xd9352f, 0xf3d730};
    return {inAlphabeticalOrder.at(static_cast<std::size_t>(colour))};
}

} // namespace

std::optional<alchemy::Beaker> asBeaker(const State& entityFacts) {
    const auto placed = entityFacts.size() == 1 ? alchemy::beakerOf(entityFacts.front()) : std::nullopt;
    return placed ? std::optional(placed->units) : std::nullopt;
}

void paintBeaker(QPainter& painter, const QRectF& bounds, const alchemy::Beaker& units, const QColor& outline) {
    const double radius = bounds.width() / 6;
    const double unitHeight = bounds.height() / (alchemy::beakerCapacity + 0.4);
    QPainterPath glass(bounds.topLeft() - QPointF(radius / 2, 0));
    glass.lineTo(bounds.left(), bounds.top() + radius / 2);
    glass.lineTo(bounds.left(), bounds.bottom() - radius);
    glass.quadTo(bounds.bottomLeft(), bounds.bottomLeft() + QPointF(radius, 0));
    glass.lineTo(bounds.right() - radius, bounds.bottom());
    glass.quadTo(bounds.bottomRight(), bounds.bottomRight() - QPointF(0, radius));
    glass.lineTo(bounds.right(), bounds.top() + radius / 2);
    glass.lineTo(bounds.topRight() + QPointF(radius / 2, 0));

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    QFont font = painter.font();
    font.setPixelSize(std::max(1, static_cast<int>(std::min(13.0, unitHeight * 0.7))));
    painter.setFont(font);
    for (std::size_t index = 0; index < units.size(); ++index) {
        const QRectF unit(bounds.left(), bounds.bottom() - static_cast<double>(index + 1) * unitHeight + 1,
                          bounds.width(), unitHeight - 1);
        const QColor colour = colourOf(units[index]);
        QPainterPath layer;
        layer.addRect(unit);
        painter.fillPath(layer.intersected(glass), colour);
        if (unitHeight >= 13) {
            painter.setPen(qGray(colour.rgb()) > 150 ? Qt::black : Qt::white);
            painter.drawText(unit, Qt::AlignCenter, QChar(alchemy::nameOf(units[index]).front()).toUpper());
        }
    }
    painter.strokePath(glass, QPen(outline, bounds.width() > 30 ? 2 : 1.2));
    painter.restore();
}

} // namespace statelens
