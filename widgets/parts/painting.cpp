#include "widgets/parts/painting.h"

namespace statelens {

void paintText(QPainter& painter, const QRectF& area, const QString& text, const QColor& colour) {
    constexpr int longest = 300;
    painter.setPen(colour);
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text.left(longest).simplified(), Qt::ElideRight,
                                                      static_cast<int>(area.width())));
}

void paintBlock(QPainter& painter, const QRectF& area, const QColor& fill, const QColor& edge) {
    const double radius = std::min(4.0, area.height() / 2);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(edge);
    painter.setBrush(fill);
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

void paintBar(QPainter& painter, const QRectF& track, double share, const QColor& colour) {
    paintBlock(painter, track, design::colour(Role::Gold));
    if (share > 0) {
        paintBlock(painter,
                   {track.topLeft(), QSizeF(std::max(3.0, std::min(share, 1.0) * track.width()), track.height())},
                   colour);
    }
}

} // namespace statelens
