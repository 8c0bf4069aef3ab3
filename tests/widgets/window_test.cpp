#include "desk/desk.h"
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
        Desk desk(folder / "workspace");
        for (const char* view : {"statesGrid", "transcripts", "runs", "alternatives"}) {
            new QAbstractItemModelTester(desk.find<QAbstractItemView>(view)->model(), &desk.window);
        }
        desk.goTo(Page::States);
        QVERIFY(desk.find<QPushButton>("emptyOpen")->isVisible());
        desk.startSmallRun(writeAlchemy(folder), "60");
        QTRY_COMPARE_WITH_TIMEOUT(desk.text("runStatus"), "Trained for all 60 steps.", patience);
        QTRY_COMPARE(desk.lossPoints(), 4);

        desk.click("inspectRun");
        desk.type("search", "ALCHEMY-1-12");
        QTRY_COMPARE(desk.rows("transcripts"), 1);
        desk.clickCell("transcripts", 0);
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("statesStatus").contains("of 42 states right"), patience);
        desk.clickCell("statesGrid", 2, 3);
        desk.click("nextStep");
        QCOMPARE(desk.window.session().selection().step, 3);
        QCOMPARE(desk.window.session().selection().entity, "beaker 3");
        QCOMPARE(desk.rows("alternatives"), 5);

        const auto* grid = static_cast<StateGridModel*>(desk.find<QTableView>("statesGrid")->model());
        const State gold = *generateTranscripts(worldNamed("alchemy"), 12, 1).back().steps[3].states.at(goldLayer);
        QCOMPARE(grid->cell(3, "beaker 3").gold, State{gold[2]});

        desk.goTo(Page::Results);
        desk.clickTab("results", 1);
        desk.click("evaluate");
        QTRY_COMPARE_WITH_TIMEOUT(desk.rows("metrics"), 10, patience);

        desk.goTo(Page::Start);
        desk.click("quickTour");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("studyStatus").startsWith("Finished"), patience);
        const auto plots = desk.visible<QCustomPlot>("figurePlot");
        const auto figures = desk.window.session().workspace().catalogue().studies.at(0).report.figures;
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
        desk.openRow("seeds", 0);
        QTRY_VERIFY(desk.find<QWidget>("statesGrid")->isVisible() && !desk.session().shownRuns().empty());
        QCOMPARE(desk.session().shownRuns().at(0).run.name, "quick-tour-1: upper-bound, seed 1");
        QCOMPARE(desk.text("problems"), "");
    }

    void closingLosesNothingAndStopStops() {
        const ScratchFolder folder;
        std::int64_t stepsBefore = 0;
        {
            Desk desk(folder / "workspace");
            desk.startSmallRun(writeAlchemy(folder), "1000000");
            QTRY_VERIFY_WITH_TIMEOUT(desk.lossPoints() > 1, patience);
            QTRY_VERIFY(desk.visible<QProgressBar>("runProgress").at(0)->text().contains("left"));
            desk.goTo(Page::Transcripts);
            desk.clickCell("transcripts", 4);
            desk.clickCell("transcriptGrid", 3, 2);
            desk.window.close();
            desk.click("stopAndQuit");
            QTRY_VERIFY_WITH_TIMEOUT(!desk.window.isVisible(), patience);
            stepsBefore = RunFolder(folder / "workspace/runs/multitask-1").read().steps;
            QVERIFY(stepsBefore >= 25);
        }
        Desk desk(folder / "workspace");
        QTRY_COMPARE(desk.find<QTableView>("transcriptGrid")->currentIndex().column(), 2);
        QVERIFY(desk.find<QWidget>("transcriptGrid")->isVisible());
        QCOMPARE(desk.find<QTableView>("transcriptGrid")->currentIndex().row(), 3);
        QCOMPARE(desk.window.session().transcript()->id, "alchemy-1-5");
        desk.goTo(Page::Experiments);
        QCOMPARE(desk.find<QLineEdit>("max-steps")->text(), "1000000");
        QTRY_VERIFY_WITH_TIMEOUT(desk.find<QPlainTextEdit>("runLog")->toPlainText().contains(
                                     QString("Resumed at step %1.").arg(stepsBefore)),
                                 patience);
        desk.click("stopRun");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("runStatus").startsWith("Stopped at step"), patience);
        QVERIFY(desk.find<QPushButton>("resumeRun")->isEnabled());
    }

    void badInputIsExplained() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.drop(folder.write("<b>bad.jsonl", "\n{\"steps\": 3}"));
        QTRY_VERIFY(desk.find<QLabel>("readingReason") != nullptr);
        QVERIFY(desk.text("readingReason").contains("<b>bad.jsonl, line 2: \"steps\" must be a list"));
        QCOMPARE(desk.find<QLabel>("readingReason")->textFormat(), Qt::PlainText);
        desk.press(desk.find<QLabel>("readingReason")->window(), Qt::Key_Escape);
        desk.drop(folder / "<b>gone.jsonl");
        QTRY_VERIFY(desk.text("problems").contains("<b>gone.jsonl: No such file"));
        QCOMPARE(desk.find<QLabel>("problems")->textFormat(), Qt::PlainText);

        desk.startSmallRun(folder.write("plain", "{\"steps\": [{\"text\": \"a\"}, {\"text\": \"b\"}]}"), "-3");
        QVERIFY(desk.text("formProblem").contains("max-steps must be from 0"));
        QCOMPARE(desk.rows("runs"), 0);
        desk.type("max-steps", "3");
        desk.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("formProblem").contains("multitask needs states"), patience);
        QCOMPARE(desk.rows("runs"), 0);
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
