#include "widgets/plots/loss_plot.h"

#include "widgets/parts/controls.h"
#include "widgets/plots/plot_style.h"

namespace statelens {
namespace {

QColor colourOfTerm(const std::string& term) {
    if (term == "text" || term == "state") {
        return colours::ofSeries(term == "text" ? 0 : 1);
    }
    return colours::ofSeries(2);
}

void addCurves(QCustomPlot& plot, const RunHistory::Curves& curves, bool isDev) {
    for (const auto& [term, points] : curves) {
        QCPGraph* graph = plot.addGraph();
        const QColor colour = colourOfTerm(term);
        graph->setName(qs(term) + (isDev ? ", dev" : ", training"));
        graph->setPen(isDev ? QPen(colour, 1.5, Qt::DashLine) : QPen(colours::faint(colour, 170), 1));
        if (isDev) {
            graph->setScatterStyle(QCPScatterStyle(
                term == "state" ? QCPScatterStyle::ssSquare : QCPScatterStyle::ssCircle, colour, colour, 6));
        }
        for (const CurvePoint& point : points) {
            // A logarithmic axis has no zero.
            graph->addData(static_cast<double>(point.step), std::max(point.loss, 1e-6));
        }
        graph->addToLegend();
    }
}

QSharedPointer<QCPAxisTicker> ticksWithin(const QCPRange& range) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const bool isWide = range.upper / range.lower > 300;
    for (int power = -6; power <= 4; ++power) {
        for (const double digit : isWide ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0}) {
            const double tick = digit * std::pow(10, power);
            ticker->addTick(tick, QString::number(tick));
        }
    }
    return ticker;
}

} // namespace

LossPlot::LossPlot() : plot_(addStyledPlot(this)) {
    setMinimumSize(300, 170);
    plot_->setObjectName("lossPlot");
    plot_->xAxis->setLabel("Step");
    plot_->yAxis->setLabel("Loss per token");
    plot_->yAxis->setScaleType(QCPAxis::stLogarithmic);
    display(RunHistory({}));
}

void LossPlot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        colourPlot(*plot_, palette());
        plot_->replot(QCustomPlot::rpQueuedReplot);
    }
}

void LossPlot::display(const RunHistory& history) {
    plot_->clearGraphs();
    addCurves(*plot_, history.trainCurves(), false);
    addCurves(*plot_, history.devCurves(), true);
    plot_->legend->setVisible(plot_->graphCount() > 0);
    plot_->xAxis->setRange(0, 1.01 * static_cast<double>(history.totalSteps() > 0 ? history.totalSteps() : 100));
    plot_->yAxis->setRange(0.5, 2);
    plot_->yAxis->rescale();
    plot_->yAxis->setRange(plot_->yAxis->range().lower / 1.6, plot_->yAxis->range().upper * 1.6);
    plot_->yAxis->setTicker(ticksWithin(plot_->yAxis->range()));
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace statelens
