#include "helpers/test_support.h"
#include "studies/quick_tour.h"
#include "studies/study_plan.h"
#include "studies/study_results.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

const QuickTourOptions smallTour{.device = "cpu", .scale = 0.004};

std::vector<double> valuesOf(const std::filesystem::path& folder) {
    std::vector<double> values;
    for (const Figure& figure : readStudyResults(folder).figures) {
        for (const FigureSeries& series : figure.series) {
            std::ranges::transform(series.points, std::back_inserter(values), &FigurePoint::value);
        }
    }
    return values;
}

} // namespace

class QuickTourTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { runQuickTour(unbroken_.path(), smallTour, {}); }

    void figuresHoldTheStagesOwnMeasurements() {
        const StudyFolder study(unbroken_.path());
        for (const Figure& figure : readStudyResults(unbroken_.path()).figures) {
            for (const FigureSeries& series : figure.series) {
                QCOMPARE(series.points.size(), figure.xs.size());
                for (const FigurePoint& point : series.points) {
                    const Metric measured = readEvaluation(study.evaluation(point.stage)).metrics.at(0);
                    QCOMPARE(point.value, measured.value);
                    QCOMPARE(figure.floor, measured.baseline);
                }
            }
        }
    }

    void comparedRunsTakeEqualSteps() {
        const StudyFolder study(unbroken_.path());
        for (const Figure& figure : readStudyResults(unbroken_.path()).figures) {
            for (std::size_t index = 0; index < figure.xs.size(); ++index) {
                QCOMPARE(study.run(figure.series[0].points[index].stage).read().steps,
                         study.run(figure.series[1].points[index].stage).read().steps);
            }
        }
    }

    void aStoppedTourShowsItsPointsAndResumesEvenAfterAMove() {
        const ScratchFolder folder;
        std::stop_source stop;
        const auto watch = [&](const Progress& progress) {
            if (progress.activity.starts_with("probe") && progress.activity.ends_with("Training") &&
                progress.done > 1) {
                stop.request_stop();
            }
        };
        QVERIFY_EXCEPTION_THROWN(runQuickTour(folder / "here", smallTour, {stop.get_token(), watch}), Cancelled);
        const std::size_t early = valuesOf(folder / "here").size();
        QVERIFY(early > 0 && early < valuesOf(unbroken_.path()).size());
        std::filesystem::rename(folder / "here", folder / "there");
        runQuickTour(folder / "there", smallTour, {});
        QCOMPARE(valuesOf(folder / "there"), valuesOf(unbroken_.path()));
    }

private:
    ScratchFolder unbroken_;
};

QTEST_GUILESS_MAIN(QuickTourTest)
#include "quick_tour_test.moc"
