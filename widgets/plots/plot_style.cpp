#include "widgets/plots/plot_style.h"

namespace statelens {

QCustomPlot* addStyledPlot(QWidget* parent) {
    auto* plot = new QCustomPlot;
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(plot);
    plot->setAutoAddPlottableToLegend(false);
    stylePlot(*plot, design::scheme(), QApplication::font());
    return plot;
}

void stylePlot(QCustomPlot& plot, Scheme scheme, const QFont& font) {
    const auto colour = [scheme](Role role) { return design::colour(role, scheme); };
    plot.setBackground(colour(Role::Surface));
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
        axis->setBasePen(QPen(colour(Role::Control)));
        axis->setTickPen(QPen(colour(Role::Control)));
        axis->setSubTicks(false);
        axis->setLabelColor(colour(Role::Ink));
        axis->setTickLabelColor(colour(Role::Quiet));
        axis->setLabelFont(font);
        axis->setTickLabelFont(font);
        axis->grid()->setPen(axis == plot.yAxis ? QPen(colour(Role::Line)) : QPen(Qt::NoPen));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    plot.legend->setFont(font);
    plot.legend->setTextColor(colour(Role::Ink));
    plot.legend->setBorderPen(Qt::NoPen);
    plot.legend->setRowSpacing(0);
    plot.legend->setBrush(design::faint(colour(Role::Surface), 200));
}

} // namespace statelens
