#pragma once

#include "worlds/alchemy/beakers.h"

#include <QPainter>

namespace statelens {

/// An entity's facts as a beaker, if they describe one.
std::optional<alchemy::Beaker> asBeaker(const State& entityFacts);

/// Units bear their colour's initial where there is room, so that colour is not the only sign.
void paintBeaker(QPainter& painter, const QRectF& bounds, const alchemy::Beaker& units, const QColor& outline);

} // namespace statelens
