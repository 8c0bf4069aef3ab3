#include "widgets/plots/plot_style.h"

#include "widgets/parts/controls.h"

namespace statelens {

QCustomPlot* addStyledPlot(QWidget* parent) {
    auto* plot = new QCustomPlot;
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(plot);

    plot->setAutoAddPlottableToLegend(false);
    plot->legend->setVisible(true);
    plot->legend->setBorderPen(Qt::NoPen);
    plot->legend->setRowSpacing(0);
    colourPlot(*plot, parent->palette());
    return plot;
}

void colourPlot(QCustomPlot& plot, const QPalette& palette) {
    const QColor ink = palette.color(QPalette::Text);
    plot.setBackground(palette.color(QPalette::Base));
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
        axis->setBasePen(QPen(colours::faint(ink, 120)));
        axis->setTickPen(QPen(colours::faint(ink, 120)));
        axis->setSubTicks(false);
        axis->setLabelColor(ink);
        axis->setTickLabelColor(ink);
        axis->grid()->setPen(QPen(colours::faint(ink, 22)));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    plot.legend->setTextColor(ink);
    plot.legend->setBrush(colours::faint(palette.color(QPalette::Base), 200));
}

void putLegendBelow(QCustomPlot& plot, int columns) {
    const int row = plot.plotLayout()->rowCount();
    plot.legend->setFillOrder(QCPLegend::foColumnsFirst);
    plot.legend->setWrap(columns);
    plot.legend->setMargins({50, 0, 10, 6});
    plot.plotLayout()->addElement(row, 0, plot.legend);
    plot.plotLayout()->setRowStretchFactor(row, 0.001);
}

} // namespace statelens
