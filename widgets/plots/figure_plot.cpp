#include "widgets/plots/figure_plot.h"

#include "widgets/parts/controls.h"
#include "widgets/plots/plot_style.h"

namespace statelens {
namespace {

constexpr double percent = 100;

QString tipOf(const FigurePoint& point) {
    return plainTip(qs(concat(point.stage, ": ", formatPercent(point.value), " (", formatPercent(point.low), " to ",
                              formatPercent(point.high), ", n = ", point.n, ")\nClick to inspect this run.")));
}

} // namespace

FigurePlot::FigurePlot() : plot_(addStyledPlot(this)), title_(new QCPTextElement(plot_)) {
    setMinimumSize(320, 280);
    plot_->setObjectName("figurePlot");
    QFont heading = font();
    heading.setBold(true);
    title_->setFont(heading);
    title_->setTextColor(palette().color(QPalette::Text));
    title_->setMargins({0, 8, 0, 0});
    plot_->plotLayout()->insertRow(0);
    plot_->plotLayout()->addElement(0, 0, title_);
    putLegendBelow(*plot_, 2);
    plot_->xAxis->setScaleType(QCPAxis::stLogarithmic);

    connect(plot_, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) {
        const FigurePoint* point = pointNear(event->position());
        plot_->setCursor(point != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
        QToolTip::showText(event->globalPosition().toPoint(), point != nullptr ? tipOf(*point) : QString(), plot_);
    });
    connect(plot_, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
        if (const FigurePoint* point = pointNear(event->position())) {
            emit stageClicked(std::string(point->stage));
        }
    });
}

void FigurePlot::display(Figure figure) {
    figure_ = std::move(figure);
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
        ticker->addTick(x, QLocale(QLocale::English).toString(std::llround(x)));
    }
    plot_->xAxis->setTicker(ticker);
    plot_->xAxis->setLabel(qs(figure_.xLabel));
    if (!figure_.xs.empty()) {
        plot_->xAxis->setRange(figure_.xs.front() / 1.4, figure_.xs.back() * 1.4);
    }
    double lowest = figure_.floor.value_or(0);
    for (const FigureSeries& series : figure_.series) {
        for (const FigurePoint& point : series.points) {
            lowest = std::min(lowest, point.low);
        }
    }
    plot_->yAxis->setLabel(qs(figure_.yLabel) + " (%)");
    plot_->yAxis->setRange(std::max(0.0, 10 * std::floor(lowest * 10 - 0.3)), percent + 1);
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
        graph->addData(point.x, percent * point.value);
        bars->addData(percent * (point.value - point.low), percent * (point.high - point.value));
    }
}

void FigurePlot::addGap(const FigureSeries& upper, const FigureSeries& lower) {
    QCPGraph* top = plot_->addGraph();
    QCPGraph* bottom = plot_->addGraph();
    for (const FigurePoint& point : lower.points) {
        if (const auto above = std::ranges::find(upper.points, point.x, &FigurePoint::x); above != upper.points.end()) {
            top->addData(point.x, percent * above->value);
            bottom->addData(point.x, percent * point.value);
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
    graph->addData(plot_->xAxis->range().lower, percent * floor);
    graph->addData(plot_->xAxis->range().upper, percent * floor);
    graph->addToLegend();
}

const FigurePoint* FigurePlot::pointNear(const QPointF& position) const {
    const FigurePoint* nearest = nullptr;
    double reach = 10;
    for (const FigureSeries& series : figure_.series) {
        for (const FigurePoint& point : series.points) {
            const QPointF drawn(plot_->xAxis->coordToPixel(point.x), plot_->yAxis->coordToPixel(percent * point.value));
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
