#include "widgets/plots/figure_drawing.h"

#include "widgets/parts/controls.h"
#include "widgets/plots/figure_labels.h"
#include "widgets/plots/plot_style.h"

namespace statelens {
namespace {

/// At a single x the series would hide each other, so they stand side by side.
bool spansAnAxis(const Figure& figure) {
    return figure.xs.size() > 1;
}

QString spelled(double x) {
    return QLocale(QLocale::English).toString(x, 'g', 7);
}

QCPRange xRangeOf(const Figure& figure) {
    if (!spansAnAxis(figure)) {
        return {-0.5, static_cast<double>(std::max<std::size_t>(1, figure.series.size())) - 0.5};
    }
    const double first = figure.xs.front();
    const double last = figure.xs.back();
    const double margin = 0.1 * (last - first);
    return figure.isLogarithmic ? QCPRange(first / 1.35, last * 1.35) : QCPRange(first - margin, last + margin);
}

class Drawing {
public:
    Drawing(QCustomPlot& plot, const Figure& figure, const FigureLook& look)
        : plot_(plot), figure_(figure), look_(look) {}

    const std::vector<FigureLabels::Label>& labels() const { return labels_; }

    void addSeries(std::size_t index) {
        using Marker = QCPScatterStyle;
        constexpr std::array markers{Marker::ssCircle,  Marker::ssSquare,           Marker::ssTriangle,
                                     Marker::ssDiamond, Marker::ssTriangleInverted, Marker::ssStar};
        const FigureSeries& series = figure_.series[index];
        const std::size_t style = look_.styles.contains(series.label) ? look_.styles.at(series.label) : index;
        const QColor colour = design::seriesColour(style, look_.scheme);
        QCPGraph* line = addEntry(series.label, QPen(colour, 2, series.dashed ? Qt::DashLine : Qt::SolidLine));
        if (!series.points.empty()) {
            const auto [x, y] = placeOf(figure_, index, series.points.back().x, series.points.back().value);
            addLabel(series.label, colour, {series.isReference ? xRangeOf(figure_).upper : x, y});
        }
        if (!series.isReference) {
            line->setScatterStyle(Marker(markers.at(style % markers.size()), colour, colour, markerSize()));
        }
        if (look_.hidden.contains(series.label)) {
            return;
        }
        if (series.isReference && !series.points.empty()) {
            // It is one measurement, so it has no point at any x.
            const FigurePoint& point = series.points.front();
            const auto [top, bottom] = addChannel(design::faint(colour, 35));
            addLevel(line, point.value);
            addLevel(top, point.high);
            addLevel(bottom, point.low);
            if (point.replicates.size() < point.planned) {
                addNote(index, point, colour);
            }
            return;
        }
        QCPGraph* dots = plot_.addGraph();
        dots->setLineStyle(QCPGraph::lsNone);
        dots->setScatterStyle(Marker(Marker::ssDisc, design::faint(colour, 150), 3.5));
        for (const FigurePoint& point : series.points) {
            add(line, index, point.x, point.value);
            for (const Replicate& replicate : point.replicates) {
                add(dots, index, point.x, replicate.value);
            }
            if (point.replicates.size() < point.planned) {
                addNote(index, point, colour);
            }
        }
        if (series.points.size() > 1) {
            addBand(index, colour);
        } else {
            addBars(line, index, colour);
        }
    }

    void addGap() const {
        const auto& upper = figure_.series[0].points;
        const auto [top, bottom] = addChannel(QBrush(design::faint(design::colour(Role::Control, look_.scheme), 35)));
        for (const FigurePoint& point : figure_.series[1].points) {
            if (const auto above = std::ranges::find(upper, point.x, &FigurePoint::x); above != upper.end()) {
                add(top, 0, point.x, above->value);
                add(bottom, 0, point.x, point.value);
            }
        }
    }

    void addFloor() {
        const QColor colour = design::colour(Role::Quiet, look_.scheme);
        QCPGraph* line = addEntry(figure_.floorLabel, QPen(colour, 1.2, Qt::DashDotLine));
        addLabel(figure_.floorLabel, colour, {xRangeOf(figure_).upper, placeOf(figure_, 0, 0, *figure_.floor).second});
        if (!look_.hidden.contains(figure_.floorLabel)) {
            addLevel(line, *figure_.floor);
        }
    }

private:
    void add(QCPGraph* graph, std::size_t series, double x, double value) const {
        const auto [key, height] = placeOf(figure_, series, x, value);
        graph->addData(key, height);
    }

    QCPGraph* addEntry(const std::string& label, const QPen& pen) const {
        QCPGraph* graph = plot_.addGraph();
        graph->setName(qs(label));
        graph->setPen(pen);
        return graph;
    }

    void addLabel(const std::string& text, const QColor& colour, const QPointF& end) {
        const bool isHidden = look_.hidden.contains(text);
        if (!isHidden || look_.namesHidden) {
            labels_.push_back({text, colour, end, isHidden});
        }
    }

    double markerSize() const { return QFontMetrics(look_.font).height() / 2.0; }

    QCPGraph* addLevel(QCPGraph* graph, double value) const {
        const QCPRange range = xRangeOf(figure_);
        graph->setData({range.lower, range.upper}, QVector<double>(2, placeOf(figure_, 0, 0, value).second));
        return graph;
    }

    std::pair<QCPGraph*, QCPGraph*> addChannel(const QBrush& brush) const {
        const std::pair edges{plot_.addGraph(), plot_.addGraph()};
        for (QCPGraph* edge : {edges.first, edges.second}) {
            edge->setPen(Qt::NoPen);
            edge->setLayer("grid");
        }
        edges.first->setBrush(brush);
        edges.first->setChannelFillGraph(edges.second);
        return edges;
    }

    void addBand(std::size_t series, const QColor& colour) const {
        const auto [top, bottom] = addChannel(design::faint(colour, 50));
        for (const FigurePoint& point : figure_.series[series].points) {
            add(top, series, point.x, point.high);
            add(bottom, series, point.x, point.low);
        }
    }

    void addBars(QCPGraph* line, std::size_t series, const QColor& colour) const {
        auto* bars = new QCPErrorBars(plot_.xAxis, plot_.yAxis);
        bars->setDataPlottable(line);
        bars->setPen(QPen(colour));
        bars->setSymbolGap(0);
        for (const FigurePoint& point : figure_.series[series].points) {
            bars->addData(placeOf(figure_, 0, 0, point.value - point.low).second,
                          placeOf(figure_, 0, 0, point.high - point.value).second);
        }
    }

    void addNote(std::size_t series, const FigurePoint& point, const QColor& colour) const {
        const auto [x, y] = placeOf(figure_, series, point.x, point.value);
        auto* note = new QCPItemText(&plot_);
        note->setText(qs(concat(point.replicates.size(), " of ", point.planned)));
        note->setColor(colour);
        note->setFont(look_.font);
        note->setPadding({6, 0, 0, 2});
        note->setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
        note->position->setCoords(x, y);
    }

    QCustomPlot& plot_;
    const Figure& figure_;
    const FigureLook& look_;
    std::vector<FigureLabels::Label> labels_;
};

} // namespace

SeriesStyles stylesOf(const std::vector<Figure>& figures) {
    SeriesStyles styles;
    for (const Figure& figure : figures) {
        for (const FigureSeries& series : figure.series) {
            styles.emplace(series.label, styles.size());
        }
    }
    return styles;
}

std::pair<double, double> placeOf(const Figure& figure, std::size_t series, double x, double value) {
    return {spansAnAxis(figure) ? x : static_cast<double>(series), figure.isShare ? 100 * value : value};
}

void drawFigure(QCustomPlot& plot, FigureLabels& labels, const Figure& figure, const FigureLook& look) {
    plot.clearPlottables();
    plot.clearItems();
    stylePlot(plot, look.scheme, look.font);
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const double x : spansAnAxis(figure) ? figure.xs : std::vector<double>()) {
        ticker->addTick(x, spelled(x));
    }
    plot.xAxis->setTicker(ticker);
    const bool namesItsX = figure.xs.size() == 1 && !figure.xLabel.empty();
    plot.xAxis->setLabel(qs(figure.xLabel) + (namesItsX ? ": " + spelled(figure.xs.front()) : ""));
    plot.xAxis->setScaleType(figure.isLogarithmic && spansAnAxis(figure) ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    plot.yAxis->setLabel(qs(figure.yLabel) + (figure.isShare ? " (%)" : ""));

    Drawing drawing(plot, figure, look);
    if (figure.shadeGap && figure.series.size() >= 2 && !look.hidden.contains(figure.series[0].label) &&
        !look.hidden.contains(figure.series[1].label)) {
        drawing.addGap();
    }
    for (std::size_t index = 0; index < figure.series.size(); ++index) {
        drawing.addSeries(index);
    }
    if (figure.floor) {
        drawing.addFloor();
    }
    labels.set(qs(look.title), design::colour(Role::Ink, look.scheme), look.font, drawing.labels());
}

void fitAxes(QCustomPlot& plot, const Figure& figure) {
    std::vector<double> values;
    if (figure.floor) {
        values.push_back(*figure.floor);
    }
    for (const FigureSeries& series : figure.series) {
        for (const FigurePoint& point : series.points) {
            values.insert(values.end(), {point.low, point.high});
            std::ranges::transform(point.replicates, std::back_inserter(values), &Replicate::value);
        }
    }
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    const auto [lowest, highest] = std::ranges::minmax(values.empty() ? std::vector{0.0, 1.0} : values);
    const double margin = std::max(0.02, 0.12 * (highest - lowest));
    plot.xAxis->setRange(xRangeOf(figure));
    plot.yAxis->setRange(figure.isShare
                             ? QCPRange(100 * std::max(-0.01, lowest - margin), 100 * std::min(1.01, highest + margin))
                             : QCPRange(lowest - margin, highest + margin));
}

} // namespace statelens
