#pragma once

#include "interpret/finding.h"
#include "studies/study_report.h"
#include "widgets/plots/figure_drawing.h"

namespace statelens {

/// The size at which a figure is printed.
struct FigureFormat {
    double width = 6.25; ///< these two are in inches
    double height = 4.375;
    double typePoints = 9;
    int pixelsPerInch = 288; ///< of a PNG
};

/// The bytes of a ".pdf", ".svg" or ".png" file, on white whatever the theme. It is made higher where its labels would
/// not fit. Any other extension is an Error. Call it on the GUI thread.
std::string renderFigure(const Figure& figure, FigureLook look, const FigureFormat& format,
                         const std::string& extension);

/// The same for a map, which is as high as its rows need.
std::string renderMap(const Finding& finding, const std::string& title, const FigureFormat& format,
                      const std::string& extension);

/// A study's figures in each format. Drawing them is quick, and the rest of an export can be done on any thread.
class StudyExport {
public:
    StudyExport(StageStore store, StudyReport report, const FigureFormat& format = {});

    void writeReport(const std::filesystem::path& file) const;
    /// The figures, the tables and the report, each named after the study.
    std::vector<std::filesystem::path> writeAll(const std::filesystem::path& folder) const;

private:
    StageStore store_;
    StudyReport report_;
    std::map<std::string, std::vector<std::string>> pictures_; ///< by extension, then by figure
};

} // namespace statelens
