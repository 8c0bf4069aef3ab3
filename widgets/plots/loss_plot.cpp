#include "widgets/plots/loss_plot.h"

#include "widgets/parts/controls.h"
#include "widgets/plots/figure_labels.h"
#include "widgets/plots/plot_style.h"

namespace statelens {
namespace {

/// A logarithmic axis has no zero.
double plottedLoss(double loss) {
    return std::max(loss, 1e-6);
}

QCPGraph* addCurve(QCustomPlot& plot, const std::vector<CurvePoint>& points, const QPen& pen, const std::string& name) {
    QCPGraph* graph = plot.addGraph();
    graph->setName(qs(name));
    graph->setPen(pen);
    for (const CurvePoint& point : points) {
        graph->addData(static_cast<double>(point.step), plottedLoss(point.loss));
    }
    return graph;
}

/// Rings the dev loss at the step whose weights the run has kept.
void markKeptStep(QCustomPlot& plot, const std::vector<CurvePoint>& dev, std::int64_t step, const std::string& name) {
    const auto kept = std::ranges::find(dev, step, &CurvePoint::step);
    if (kept != dev.end()) {
        QCPGraph* ring = addCurve(plot, {*kept}, Qt::NoPen, name + ", kept");
        ring->setScatterStyle(
            QCPScatterStyle(QCPScatterStyle::ssCircle, QPen(design::colour(Role::Ink), 1.6), Qt::NoBrush, 14));
    }
}

/// Gives the label that stands at the end of the term's curves.
FigureLabels::Label addTerm(QCustomPlot& plot, const LossCurves& run, const std::string& term,
                            const std::string& name) {
    const QColor colour = design::seriesColour(run.series);
    const std::vector<CurvePoint>& training = run.history.trainCurves().at(term);
    addCurve(plot, training, QPen(design::faint(colour, 150), 1), name + ", training");
    CurvePoint last = training.empty() ? CurvePoint() : training.back();
    if (const auto dev = run.history.devCurves().find(term);
        dev != run.history.devCurves().end() && !dev->second.empty()) {
        addCurve(plot, dev->second, QPen(colour, 1.8), name + ", dev")
            ->setScatterStyle(QCPScatterStyle(term == "state" ? QCPScatterStyle::ssSquare : QCPScatterStyle::ssCircle,
                                              colour, colour, 5));
        markKeptStep(plot, dev->second, run.keptStep, name);
        last = dev->second.back();
    }
    return {name, colour, {static_cast<double>(last.step), plottedLoss(last.loss)}};
}

QSharedPointer<QCPAxisTicker> ticksWithin(const QCPRange& range) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const bool isWide = range.upper / range.lower > 60;
    for (int power = -6; power <= 4; ++power) {
        for (const double digit : isWide ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0}) {
            const double tick = digit * std::pow(10, power);
            ticker->addTick(tick, QString::number(tick));
        }
    }
    return ticker;
}

} // namespace

LossPlot::LossPlot() : plot_(addStyledPlot(this)), labels_(new FigureLabels(*plot_)) {
    setMinimumSize(300, 130);
    plot_->setObjectName("lossPlot");
    plot_->setAccessibleName("Loss over steps");
    plot_->xAxis->setLabel("Step. Thin lines are training, markers dev, and a ring the kept weights.");
    plot_->yAxis->setScaleType(QCPAxis::stLogarithmic);
    connect(plot_, &QCustomPlot::beforeReplot, this, [this] { labels_->reserveRoom(plot_->width()); });
}

void LossPlot::changeEvent(QEvent* event) {
    if (isThemeChange(*event)) {
        redraw();
    }
}

void LossPlot::display(std::vector<LossCurves> runs, std::string term) {
    runs_ = std::move(runs);
    term_ = std::move(term);
    redraw();
}

void LossPlot::redraw() {
    const QFont type = design::font(TypeSize::Small);
    stylePlot(*plot_, design::scheme(), type);
    plot_->clearGraphs();
    std::vector<FigureLabels::Label> labels;
    std::int64_t steps = 1;
    bool showsShare = false;
    for (const LossCurves& run : runs_) {
        steps = std::max(steps, run.history.totalSteps());
        for (const auto& [term, points] : run.history.trainCurves()) {
            if (term_.empty() || term == term_) {
                labels.push_back(addTerm(*plot_, run, term, term_.empty() ? term : run.name));
                showsShare = showsShare || term == incoherenceTerm;
            }
        }
    }
    plot_->yAxis->setLabel(showsShare ? "Loss, or share rejected" : "Loss per token");
    labels_->set("", design::colour(Role::Ink), type, std::move(labels));
    plot_->xAxis->setRange(0, 1.02 * static_cast<double>(steps));
    plot_->yAxis->setRange(0.5, 2);
    plot_->yAxis->rescale();
    plot_->yAxis->setRange(plot_->yAxis->range().lower / 1.6, plot_->yAxis->range().upper * 1.6);
    plot_->yAxis->setTicker(ticksWithin(plot_->yAxis->range()));
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace statelens
