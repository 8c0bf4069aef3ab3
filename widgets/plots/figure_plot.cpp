#include "widgets/plots/figure_plot.h"

#include "support/files.h"
#include "widgets/parts/controls.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/plot_style.h"

namespace statelens {

FigurePlot::FigurePlot() : plot_(addStyledPlot(this)) {
    setMinimumSize(440, 290);
    plot_->setObjectName("figurePlot");
    plot_->setFocusPolicy(Qt::StrongFocus);
    plot_->installEventFilter(this);
    layOutFigure(*plot_);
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
        }
    });
    connect(plot_, &QCustomPlot::mouseDoubleClick, this, [this] { zoom(0); });
    connect(plot_, &QCustomPlot::legendClick, this, [this](QCPLegend*, QCPAbstractLegendItem* item) {
        if (auto* entry = qobject_cast<QCPPlottableLegendItem*>(item)) {
            const std::string label = entry->plottable()->name().toStdString();
            look_.hidden.erase(label) == 0 ? void(look_.hidden.insert(label)) : void();
            QTimer::singleShot(0, this, &FigurePlot::redraw); // The plot is still using the entry.
        }
    });
    connect(&saving_, &Requests::failed, this, &FigurePlot::failed);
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
    offer("Save as PDF, SVG or PNG…", "Ctrl+S", [this] {
        askWhereToSave(this, "figure.pdf", "Figures (*.pdf *.svg *.png)", [this](const std::string& file) {
            try {
                saving_.ask([file, bytes = renderFigure(figure_, look_, std::filesystem::path(file).extension())](
                                const Task&) { writeFileAtomically(file, bytes); });
            } catch (const Error& failure) {
                emit failed(failure.what());
            }
        });
    });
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
    drawFigure(*plot_, figure_, look_);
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
    if (event->type() == QEvent::PaletteChange) {
        colourPlot(*plot_, palette());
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
