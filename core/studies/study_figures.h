#pragma once

#include "studies/study_results.h"

namespace statelens {

struct Replicate {
    std::int64_t seed = 0;
    std::string stage; ///< its key
    double value = 0;
    std::optional<Bounds> interval; ///< its own, over transcripts
    std::size_t n = 0;
    std::string measurement; ///< the name under which the stage stores it
    std::string part;        ///< of that, or else its metric

    bool operator==(const Replicate&) const = default;
};

struct FigurePoint {
    double x = 0;
    double value = 0;
    double low = 0; ///< the band: a standard error over replicates, or else the one replicate's interval, or else none
    double high = 0;
    std::vector<Replicate> replicates;
    std::size_t planned = 0;
    std::optional<Bounds> interval; ///< of 95%, over seeds and transcripts
    Warnings warnings;

    bool operator==(const FigurePoint&) const = default;
};

struct FigureSeries {
    std::string label;
    bool dashed = false;             ///< a control
    std::vector<FigurePoint> points; ///< those measured so far, by rising x
    bool isReference = false;        ///< the same runs stand at every x

    bool operator==(const FigureSeries&) const = default;
};

/// Ready to draw.
struct Figure {
    std::string title;
    std::string metric;
    std::string xLabel;
    std::string yLabel;
    bool isShare = true;        ///< its values run from 0 to 1
    bool isLogarithmic = false; ///< in x
    std::vector<double> xs;     ///< all that are planned; a single 0 if nothing varies
    std::vector<FigureSeries> series;
    bool shadeGap = false; ///< between the first two series
    std::string floorLabel;
    std::optional<double> floor; ///< the metric's trivial baseline, once known
    Warnings warnings;           ///< of all its points

    bool operator==(const Figure&) const = default;
};

std::vector<Figure> figuresOf(const StudyPlan& plan, const std::vector<ResultRow>& rows);

/// "83.4% ± 1.2% (79.9% to 86.9%), 6 of 8", or for a single replicate "83.4% (82.0% to 84.9%)".
std::string describe(const Figure& figure, const FigurePoint& point);

} // namespace statelens
