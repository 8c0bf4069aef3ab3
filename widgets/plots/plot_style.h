#pragma once

#include "widgets/design/tokens.h"

#include <qcustomplot.h>

namespace statelens {

/// A plot that fills `parent`.
QCustomPlot* addStyledPlot(QWidget* parent);
void stylePlot(QCustomPlot& plot, Scheme scheme, const QFont& font);

} // namespace statelens
