#pragma once

#include "widgets/plots/figure_drawing.h"
#include "widgets/session/requests.h"

#include <QWidget>

namespace statelens {

/// A figure to explore: values on hover, zoom by Ctrl and the wheel, a legend that toggles, and saving.
class FigurePlot : public QWidget {
    Q_OBJECT

public:
    FigurePlot();

    void display(const Figure& figure, const SeriesStyles& styles);

signals:
    void pointClicked(std::size_t series, std::size_t point);
    void failed(const QString& message);

protected:
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addActions();
    void redraw();
    void zoom(double factor);
    std::optional<std::pair<std::size_t, std::size_t>> pointNear(const QPointF& position) const;

    QCustomPlot* plot_;
    Figure figure_;
    FigureLook look_;
    bool isZoomed_ = false;
    Requests saving_;
};

} // namespace statelens
