#include "driver/window_driver.h"
#include "formats/formats.h"
#include "widgets/states/state_grid.h"

#include <QAbstractItemModelTester>

using namespace statelens;
using namespace statelens::testing;

namespace {

std::filesystem::path writeAlchemy(const ScratchFolder& folder) {
    return folder.write("alchemy.jsonl", toNativeText(generateTranscripts(worldNamed("alchemy"), 30, 1)));
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void fromLoadingToPlots() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        for (const char* view : {"statesGrid", "transcripts", "runs", "alternatives"}) {
            new QAbstractItemModelTester(driver.find<QAbstractItemView>(view)->model(), &driver.window);
        }
        driver.goTo(Page::States);
        QVERIFY(driver.find<QPushButton>("emptyOpen")->isVisible());
        driver.startSmallRun(writeAlchemy(folder), "60");
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("runStatus"), "Trained for all 60 steps.", patience);
        QTRY_COMPARE_WITH_TIMEOUT(driver.lossPoints(), 4, patience);

        driver.click("inspectRun");
        driver.type("search", "ALCHEMY-1-12");
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 1, patience);
        driver.clickCell("transcripts", 0);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("statesStatus").contains("of 42 states right"), patience);
        driver.clickTab("statesTabs", 1);
        driver.clickCell("statesGrid", 2, 3);
        driver.click("nextStep");
        QCOMPARE(driver.window.session().selection().step(), 3);
        QCOMPARE(driver.window.session().selection().entity(), "beaker 3");
        QCOMPARE(driver.rows("alternatives"), 5);

        const auto* grid = static_cast<StateGridModel*>(driver.find<QTableView>("statesGrid")->model());
        const State gold = *generateTranscripts(worldNamed("alchemy"), 12, 1).back().steps[3].states.at(goldLayer);
        QCOMPARE(grid->cell(3, "beaker 3").gold, State{gold[2]});

        driver.goTo(Page::Results);
        driver.clickTab("results", 1);
        driver.click("evaluate");
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("metrics"), 10, patience);

        driver.goTo(Page::Start);
        driver.click("quickTour");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyStatus").startsWith("Finished"), patience);
        const auto plots = driver.visible<QCustomPlot>("figurePlot");
        const auto figures = driver.window.session().workspace().catalogue().studies.at(0).report.figures;
        QCOMPARE(plots.size(), 2);
        for (std::size_t index = 0; index < plots.size(); ++index) {
            for (const FigureSeries& series : figures[index].series) {
                const QCPGraph* graph = graphNamed(*plots[index], QString::fromStdString(series.label));
                // A reference is a level line, with only its two ends.
                QCOMPARE(graph->dataCount(), series.label == "Upper bound" ? 2 : 3);
                QCOMPARE(graph->dataMainValue(graph->dataCount() - 1), 100 * series.points[2].value);
            }
        }
        QVERIFY(graphNamed(*plots[0], "Copy the opening") != nullptr);
        plots[0]->replot();
        const FigurePoint& bound = figures[0].series[0].points[0];
        QTest::mouseClick(plots[0], Qt::LeftButton, {},
                          graphNamed(*plots[0], "Upper bound")->coordsToPixels(bound.x, 100 * bound.value).toPoint());
        driver.openRow("seeds", 0);
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QWidget>("timeline")->isVisible() &&
                                     !driver.session().selection().shownRuns().empty(),
                                 patience);
        QCOMPARE(driver.session().selection().shownRuns().at(0).run.name, "quick-tour-1: upper-bound, seed 1");
        QCOMPARE(driver.text("problems"), "");
    }

    void closingLosesNothingAndStopStops() {
        const ScratchFolder folder;
        std::int64_t stepsBefore = 0;
        {
            WindowDriver driver(folder / "workspace");
            driver.startSmallRun(writeAlchemy(folder), "1000000");
            QTRY_VERIFY_WITH_TIMEOUT(driver.lossPoints() > 1, patience);
            // The curve can be drawn before the list of runs knows that the run is going, which shows the bar.
            QTRY_VERIFY_WITH_TIMEOUT(!driver.visible<QProgressBar>("runProgress").empty(), patience);
            QTRY_VERIFY_WITH_TIMEOUT(driver.visible<QProgressBar>("runProgress").at(0)->text().contains("left"),
                                     patience);
            driver.goTo(Page::Transcripts);
            driver.clickCell("transcripts", 4);
            driver.clickCell("transcriptGrid", 3, 2);
            driver.window.close();
            driver.click("stopAndQuit");
            QTRY_VERIFY_WITH_TIMEOUT(!driver.window.isVisible(), patience);
            stepsBefore = RunFolder(folder / "workspace/runs/multitask-1").read().steps;
            QVERIFY(stepsBefore >= 25);
        }
        WindowDriver driver(folder / "workspace");
        QTRY_COMPARE_WITH_TIMEOUT(driver.find<QTableView>("transcriptGrid")->currentIndex().column(), 2, patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QWidget>("transcriptGrid")->isVisible(), patience);
        QCOMPARE(driver.find<QTableView>("transcriptGrid")->currentIndex().row(), 3);
        QCOMPARE(driver.window.session().selection().transcript()->id, "alchemy-1-5");
        driver.goTo(Page::Experiments);
        QCOMPARE(driver.find<QLineEdit>("max-steps")->text(), "1000000");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QPlainTextEdit>("runLog")->toPlainText().contains(
                                     QString("Resumed at step %1.").arg(stepsBefore)),
                                 patience);
        driver.click("stopRun");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("runStatus").startsWith("Stopped at step"), patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QPushButton>("resumeRun")->isEnabled(), patience);
    }

    void badInputIsExplained() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.drop(folder.write("<b>bad.jsonl", "\n{\"steps\": 3}"));
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QLabel>("readingReason") != nullptr, patience);
        QVERIFY(driver.text("readingReason").contains("<b>bad.jsonl, line 2: \"steps\" must be a list"));
        QCOMPARE(driver.find<QLabel>("readingReason")->textFormat(), Qt::PlainText);
        driver.press(driver.find<QLabel>("readingReason")->window(), Qt::Key_Escape);
        driver.drop(folder / "<b>gone.jsonl");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("problems").contains("<b>gone.jsonl: No such file"), patience);
        QCOMPARE(driver.find<QLabel>("problems")->textFormat(), Qt::PlainText);

        driver.startSmallRun(folder.write("plain", "{\"steps\": [{\"text\": \"a\"}, {\"text\": \"b\"}]}"), "-3");
        QVERIFY(driver.text("formProblem").contains("max-steps must be from 0"));
        QCOMPARE(driver.rows("runs"), 0);
        driver.type("max-steps", "3");
        driver.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("formProblem").contains("multitask needs states"), patience);
        QCOMPARE(driver.rows("runs"), 0);
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
