#include "widgets/plots/figure_plot.h"

#include "widgets/parts/controls.h"
#include "widgets/plots/plot_style.h"

namespace statelens {
namespace {

QString tipOf(const Figure& figure, const FigurePoint& point) {
    return plainTip(qs(describe(figure, point) + "\nClick to inspect its first replicate."));
}

} // namespace

FigurePlot::FigurePlot() : plot_(addStyledPlot(this)), title_(new QCPTextElement(plot_)) {
    setMinimumSize(440, 280);
    plot_->setObjectName("figurePlot");
    QFont heading = font();
    heading.setBold(true);
    title_->setFont(heading);
    title_->setTextColor(palette().color(QPalette::Text));
    title_->setMargins({0, 8, 0, 0});
    plot_->plotLayout()->insertRow(0);
    plot_->plotLayout()->addElement(0, 0, title_);
    putLegendBelow(*plot_, 2);

    connect(plot_, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) {
        const FigurePoint* point = pointNear(event->position());
        plot_->setCursor(point != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
        QToolTip::showText(event->globalPosition().toPoint(), point != nullptr ? tipOf(figure_, *point) : QString(),
                           plot_);
    });
    connect(plot_, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
        if (const FigurePoint* point = pointNear(event->position())) {
            emit stageClicked(std::string(point->stage));
        }
    });
}

void FigurePlot::display(Figure figure) {
    figure_ = std::move(figure);
    // Where nothing varies, the series stand side by side.
    for (std::size_t index = 0; figure_.xLabel.empty() && index < figure_.series.size(); ++index) {
        figure_.xs = {0, static_cast<double>(index)};
        for (FigurePoint& point : figure_.series[index].points) {
            point.x = static_cast<double>(index);
        }
    }
    plot_->clearPlottables();
    title_->setText(qs(figure_.title));
    fitAxes();
    if (figure_.shadeGap && figure_.series.size() >= 2) {
        addGap(figure_.series[0], figure_.series[1]);
    }
    for (std::size_t index = 0; index < figure_.series.size(); ++index) {
        addSeries(figure_.series[index], colours::ofSeries(index));
    }
    if (figure_.floor) {
        addFloor(*figure_.floor);
    }
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void FigurePlot::fitAxes() {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const double x : figure_.xs) {
        ticker->addTick(x, figure_.xLabel.empty() ? "" : QLocale(QLocale::English).toString(x, 'g', 7));
    }
    plot_->xAxis->setTicker(ticker);
    plot_->xAxis->setLabel(qs(figure_.xLabel));
    plot_->xAxis->setScaleType(figure_.isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    const double first = figure_.xs.empty() ? 1 : figure_.xs.front();
    const double last = figure_.xs.empty() ? 1 : figure_.xs.back();
    const double margin = last > first ? 0.12 * (last - first) : 0.5;
    plot_->xAxis->setRange(figure_.isLogarithmic ? QCPRange(first / 1.4, last * 1.4)
                                                 : QCPRange(first - margin, last + margin));

    double lowest = figure_.floor.value_or(1);
    double highest = 1;
    for (const FigureSeries& series : figure_.series) {
        for (const FigurePoint& point : series.points) {
            lowest = std::min(lowest, point.low);
            highest = std::max(highest, point.high);
        }
    }
    plot_->yAxis->setLabel(qs(figure_.yLabel) + (figure_.isShare ? " (%)" : ""));
    plot_->yAxis->setRange(figure_.isShare
                               ? QCPRange(lowest == 1 ? 0 : std::max(0.0, 10 * std::floor(lowest * 10 - 0.3)), 101)
                               : QCPRange(1, 1.1 * highest));
}

void FigurePlot::addSeries(const FigureSeries& series, const QColor& colour) {
    QCPGraph* graph = plot_->addGraph();
    graph->setName(qs(series.label));
    graph->setPen(QPen(colour, 2, series.dashed ? Qt::DashLine : Qt::SolidLine));
    graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, colour, 7));
    graph->addToLegend();
    auto* bars = new QCPErrorBars(plot_->xAxis, plot_->yAxis);
    bars->setDataPlottable(graph);
    bars->setPen(QPen(colour));
    bars->setSymbolGap(0);
    for (const FigurePoint& point : series.points) {
        graph->addData(point.x, scaled(point.value));
        bars->addData(scaled(point.value - point.low), scaled(point.high - point.value));
    }
}

void FigurePlot::addGap(const FigureSeries& upper, const FigureSeries& lower) {
    QCPGraph* top = plot_->addGraph();
    QCPGraph* bottom = plot_->addGraph();
    for (const FigurePoint& point : lower.points) {
        if (const auto above = std::ranges::find(upper.points, point.x, &FigurePoint::x); above != upper.points.end()) {
            top->addData(point.x, scaled(above->value));
            bottom->addData(point.x, scaled(point.value));
        }
    }
    top->setPen(Qt::NoPen);
    bottom->setPen(Qt::NoPen);
    top->setBrush(colours::faint(colours::ofSeries(0), 40));
    top->setChannelFillGraph(bottom);
}

void FigurePlot::addFloor(double floor) {
    QCPGraph* graph = plot_->addGraph();
    graph->setName(qs(figure_.floorLabel));
    graph->setPen(QPen(Qt::gray, 1.5, Qt::DashLine));
    graph->addData(plot_->xAxis->range().lower, scaled(floor));
    graph->addData(plot_->xAxis->range().upper, scaled(floor));
    graph->addToLegend();
}

const FigurePoint* FigurePlot::pointNear(const QPointF& position) const {
    const FigurePoint* nearest = nullptr;
    double reach = 10;
    for (const FigureSeries& series : figure_.series) {
        for (const FigurePoint& point : series.points) {
            const QPointF drawn(plot_->xAxis->coordToPixel(point.x), plot_->yAxis->coordToPixel(scaled(point.value)));
            if (const double distance = QLineF(drawn, position).length(); distance < reach) {
                reach = distance;
                nearest = &point;
            }
        }
    }
    return nearest;
}

bool FigurePlot::save(const QString& file) {
    return file.endsWith(".pdf", Qt::CaseInsensitive) ? plot_->savePdf(file) : plot_->savePng(file, 0, 0, 2);
}

} // namespace statelens
