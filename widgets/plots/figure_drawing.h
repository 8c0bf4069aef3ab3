#pragma once

#include "studies/study_figures.h"

#include "widgets/design/tokens.h"
#include <set>

class QCustomPlot;

namespace statelens {

class FigureLabels;

/// By label, the number that gives a series its colour and marker.
using SeriesStyles = std::map<std::string, std::size_t>;

/// The same for a series in all of a study's figures.
SeriesStyles stylesOf(const std::vector<Figure>& figures);

struct FigureLook {
    SeriesStyles styles;
    std::set<std::string> hidden; ///< the labels of series that are not drawn
    std::string title;            ///< may be empty
    Scheme scheme = Scheme::Light;
    QFont font;
    bool namesHidden = false; ///< so that they can be shown again
};

/// Replaces what the plot shows, and leaves the axes' ranges alone.
void drawFigure(QCustomPlot& plot, FigureLabels& labels, const Figure& figure, const FigureLook& look);
void fitAxes(QCustomPlot& plot, const Figure& figure);

/// Where a point is drawn: shares in percent, and the series side by side if nothing varies.
std::pair<double, double> placeOf(const Figure& figure, std::size_t series, double x, double value);

} // namespace statelens
