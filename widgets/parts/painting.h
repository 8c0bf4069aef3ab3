#pragma once

#include "widgets/design/tokens.h"

#include <QPainter>

namespace statelens {

/// On one line, from the left, and shortened if it does not fit.
void paintText(QPainter& painter, const QRectF& area, const QString& text, const QColor& colour);
void paintBlock(QPainter& painter, const QRectF& area, const QColor& fill, const QColor& edge = Qt::transparent);
/// A track that is filled up to the share.
void paintBar(QPainter& painter, const QRectF& track, double share, const QColor& colour);

} // namespace statelens
