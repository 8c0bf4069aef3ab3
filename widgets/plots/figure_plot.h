#pragma once

#include "widgets/plots/figure_drawing.h"

#include <QWidget>

namespace statelens {

/// A figure to explore: values on hover, zoom by Ctrl and the wheel, and labels that hide their lines.
class FigurePlot : public QWidget {
    Q_OBJECT

public:
    FigurePlot();

    void display(const Figure& figure, const SeriesStyles& styles);
    const Figure& figure() const { return figure_; }
    const FigureLook& look() const { return look_; }
    const FigureLabels& labels() const { return *labels_; }

signals:
    void pointClicked(std::size_t series, std::size_t point);
    void exportWanted();

protected:
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addActions();
    void redraw();
    void toggleLabelAt(const QPointF& position);
    void zoom(double factor);
    std::optional<std::pair<std::size_t, std::size_t>> pointNear(const QPointF& position) const;

    QCustomPlot* plot_;
    FigureLabels* labels_;
    Figure figure_;
    FigureLook look_;
    bool isZoomed_ = false;
};

} // namespace statelens
