#include "console.h"
#include "inputs.h"

#include "studies/quick_tour.h"
#include "workspace/workspace.h"

#include <memory>

namespace statelens::cli {
namespace {

struct TourArguments {
    std::string workspace;
    QuickTourOptions tour;
    std::int64_t threads = 0;
};

void printFigure(const Figure& figure) {
    print(concat(figure.title, " (", figure.yLabel, ", by ", asciiLower(figure.xLabel), ")\n"));
    for (const FigureSeries& series : figure.series) {
        std::vector<std::string> points;
        for (const FigurePoint& point : series.points) {
            points.push_back(concat(formatPercent(point.value), " at ", point.x));
        }
        print(concat("  ", series.label, ": ", join(points, ", "), "\n"));
    }
    if (figure.floor) {
        print(concat("  ", figure.floorLabel, ": ", formatPercent(*figure.floor), "\n"));
    }
}

void runTour(const TourArguments& given, const Task& task) {
    useThreads(given.threads);
    const auto folder = Workspace(given.workspace).quickTourFolder(given.tour.seed);
    runQuickTour(folder, given.tour, task);
    std::ranges::for_each(readStudyResults(folder).figures, printFigure);
}

} // namespace

Command tourCommand() {
    const auto given = std::make_shared<TourArguments>();
    return {"tour",
            "Run the window's Quick tour: a small study on generated Alchemy",
            "--workspace tour --seed 2",
            {required(text("--workspace", "DIR", given->workspace, "The folder to keep it in; the window opens it")),
             number("--seed", given->tour.seed, 0, largestSeed, "Draws the data and the weights; 1 by default"),
             real("--scale", given->tour.scale, 0.001, 10, "Multiplies a new tour's data and steps; 1 by default"),
             text("--device", "NAME", given->tour.device, "auto (the default), cpu, cuda or cuda:N"),
             threadsOption(given->threads)},
            [given](const Task& task) { runTour(*given, task); }};
}

} // namespace statelens::cli
