#pragma once

#include "studies/study_figures.h"

#include <QWidget>

class QCustomPlot;
class QCPTextElement;

namespace statelens {

/// A study's figure: curves with their intervals, the shaded gap and the trivial floor.
class FigurePlot : public QWidget {
    Q_OBJECT

public:
    FigurePlot();

    void display(Figure figure);
    /// As PDF or PNG, by the file's extension.
    bool save(const QString& file);

signals:
    void stageClicked(const std::string& stage);

private:
    void addSeries(const FigureSeries& series, const QColor& colour);
    void addGap(const FigureSeries& upper, const FigureSeries& lower);
    void addFloor(double floor);
    void fitAxes();
    /// Shares are drawn in percent.
    double scaled(double value) const { return figure_.isShare ? 100 * value : value; }
    const FigurePoint* pointNear(const QPointF& position) const;

    QCustomPlot* plot_;
    QCPTextElement* title_;
    Figure figure_;
};

} // namespace statelens
