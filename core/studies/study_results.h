#pragma once

#include "evaluation/metric.h"
#include "training/run_folder.h"

namespace statelens {

struct FigurePoint {
    double x = 0;
    double value = 0; ///< a share, from 0 to 1
    double low = 0;
    double high = 0;
    std::size_t n = 0;
    std::string stage;
};

struct FigureSeries {
    std::string label;
    bool dashed = false;
    std::vector<FigurePoint> points; ///< those measured so far, by rising x
};

/// Ready to draw. x is a number of examples, for a logarithmic axis.
struct Figure {
    std::string title;
    std::string xLabel;
    std::string yLabel;
    std::vector<double> xs; ///< all that are planned
    std::vector<FigureSeries> series;
    bool shadeGap = false; ///< between the first two series
    std::string floorLabel;
    std::optional<double> floor; ///< the metric's trivial baseline, once known
};

struct StageState {
    std::string name;
    RunFolder run;
    std::optional<RunStatus> status; ///< absent until it starts
    bool done = false;               ///< trained, and evaluated if it has metrics
};

struct StudyResults {
    std::string title;
    std::string note; ///< what the reader of the figures should know
    std::filesystem::path testData;
    std::vector<StageState> stages; ///< in the order that they run
    std::vector<Figure> figures;
};

bool isStudy(const std::filesystem::path& folder);
/// What the study's folder holds now, finished or not.
StudyResults readStudyResults(const std::filesystem::path& folder);

} // namespace statelens
