#include "widgets/plots/figure_plot.h"

#include "widgets/parts/controls.h"
#include "widgets/plots/figure_labels.h"
#include "widgets/plots/plot_style.h"

namespace statelens {

FigurePlot::FigurePlot() : plot_(addStyledPlot(this)), labels_(new FigureLabels(*plot_)) {
    setMinimumSize(400, 215);
    plot_->setObjectName("figurePlot");
    plot_->setAccessibleName("Figure");
    plot_->setFocusPolicy(Qt::StrongFocus);
    plot_->installEventFilter(this);
    addActions();

    connect(plot_, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) {
        const auto near = pointNear(event->position());
        const FigureSeries* series = near ? &figure_.series[near->first] : nullptr;
        plot_->setCursor(near ? Qt::PointingHandCursor : Qt::ArrowCursor);
        plot_->setToolTip(near ? plainTip(qs(series->label + ": " + describe(figure_, series->points[near->second])))
                               : QString());
        QToolTip::showText(event->globalPosition().toPoint(), plot_->toolTip(), plot_);
    });
    connect(plot_, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
        if (const auto near = pointNear(event->position()); near && event->button() == Qt::LeftButton) {
            emit pointClicked(near->first, near->second);
        } else if (event->button() == Qt::LeftButton) {
            toggleLabelAt(event->position());
        }
    });
    connect(plot_, &QCustomPlot::mouseDoubleClick, this, [this] { zoom(0); });
    connect(plot_, &QCustomPlot::beforeReplot, this, [this] { labels_->reserveRoom(plot_->width()); });
}

void FigurePlot::toggleLabelAt(const QPointF& position) {
    for (const auto& [label, area] : labels_->places()) {
        if (!area.contains(position)) {
            continue;
        }
        if (look_.hidden.erase(label) == 0) {
            look_.hidden.insert(label);
        }
        // The plot is still handling the click, and must keep its graphs until it has.
        QTimer::singleShot(0, this, &FigurePlot::redraw);
    }
}

void FigurePlot::addActions() {
    const auto offer = [this](const char* title, const char* keys, const auto& action) {
        auto* entry = new QAction(title, plot_);
        entry->setShortcut(QString(keys));
        entry->setShortcutContext(Qt::WidgetShortcut);
        plot_->addAction(entry);
        connect(entry, &QAction::triggered, this, action);
    };
    offer("Zoom in", "+", [this] { zoom(0.8); });
    offer("Zoom out", "-", [this] { zoom(1.25); });
    offer("Show everything", "0", [this] { zoom(0); });
    offer("Export as PDF, SVG or PNG…", "Ctrl+S", [this] { emit exportWanted(); });
    plot_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void FigurePlot::display(const Figure& figure, const SeriesStyles& styles) {
    if (figure == figure_ && styles == look_.styles) {
        return;
    }
    if (figure.title != figure_.title || figure.xs != figure_.xs || styles != look_.styles) {
        look_ = {styles};
        isZoomed_ = false;
    }
    figure_ = figure;
    plot_->setAccessibleName(qs(figure.title));
    redraw();
}

void FigurePlot::redraw() {
    look_.scheme = design::scheme();
    look_.font = QApplication::font();
    look_.namesHidden = true;
    drawFigure(*plot_, *labels_, figure_, look_);
    if (!isZoomed_) {
        fitAxes(*plot_, figure_);
    }
    plot_->setInteractions(isZoomed_ ? QCP::iRangeDrag : QCP::iNone);
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

/// A factor of 0 shows everything.
void FigurePlot::zoom(double factor) {
    isZoomed_ = factor > 0;
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
        const QPoint mouse = plot_->mapFromGlobal(QCursor::pos());
        const QPoint centre = plot_->axisRect()->rect().contains(mouse) ? mouse : plot_->axisRect()->center();
        axis->scaleRange(isZoomed_ ? factor : 1, axis->pixelToCoord(axis == plot_->xAxis ? centre.x() : centre.y()));
    }
    QTimer::singleShot(0, this, &FigurePlot::redraw);
}

bool FigurePlot::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::Wheel) {
        return false;
    }
    // The plain wheel is left to scroll the page.
    const auto* wheel = static_cast<QWheelEvent*>(event);
    event->setAccepted(wheel->modifiers().testFlag(Qt::ControlModifier));
    if (event->isAccepted()) {
        zoom(std::pow(0.85, wheel->angleDelta().y() / 120.0));
    }
    return true;
}

void FigurePlot::changeEvent(QEvent* event) {
    if (isThemeChange(*event)) {
        redraw();
    }
}

std::optional<std::pair<std::size_t, std::size_t>> FigurePlot::pointNear(const QPointF& position) const {
    std::optional<std::pair<std::size_t, std::size_t>> nearest;
    double reach = 10;
    for (std::size_t series = 0; series < figure_.series.size(); ++series) {
        const auto& points = figure_.series[series].points;
        for (std::size_t point = 0; !look_.hidden.contains(figure_.series[series].label) && point < points.size();
             ++point) {
            const auto [x, y] = placeOf(figure_, series, points[point].x, points[point].value);
            if (const double distance =
                    QLineF({plot_->xAxis->coordToPixel(x), plot_->yAxis->coordToPixel(y)}, position).length();
                distance < reach) {
                reach = distance;
                nearest = {series, point};
            }
        }
    }
    return nearest;
}

} // namespace statelens
