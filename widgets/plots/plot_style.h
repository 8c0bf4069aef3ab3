#pragma once

#include <qcustomplot.h>

namespace statelens {

/// A plot that fills `parent`, in the colours of its palette and with a legend.
QCustomPlot* addStyledPlot(QWidget* parent);
void colourPlot(QCustomPlot& plot, const QPalette& palette);
/// Moves the legend from inside the axes to a row of its own at the bottom.
void putLegendBelow(QCustomPlot& plot, int columns);

} // namespace statelens
