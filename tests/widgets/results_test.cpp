#include "driver/window_driver.h"

#include "runners/detached.h"
#include "support/files.h"
#include "support/process.h"
#include "widgets/plots/figure_labels.h"
#include "widgets/plots/figure_plot.h"

#include <QSignalSpy>

using namespace statelens;
using namespace statelens::testing;

namespace {

void openCorpus(WindowDriver& driver, const ScratchFolder& folder) {
    driver.drop(folder.write("alchemy.jsonl", toNativeText(generateTranscripts(worldNamed("alchemy"), 30, 1))));
    QTRY_VERIFY_WITH_TIMEOUT(driver.rows("transcripts") > 0, patience);
}

ProcessResult runInShell(const QString& command, const ScratchFolder& folder) {
    return runProcess({"env", "-C", folder.path(), "-u", "DISPLAY", "-u", "QT_QPA_PLATFORM",
                       concat("PATH=", commandLineProgram().parent_path().string(), ":/usr/bin:/bin"), "sh", "-ec",
                       command.toStdString()});
}

} // namespace

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void seriesAtASingleXStandApart() {
        const auto series = [](const char* label) {
            return FigureSeries{label, false, {{4072, 0.6, 0.5, 0.7, {{.value = 0.6}}, 1}}};
        };
        FigurePlot shown;
        shown.resize(600, 400);
        shown.show();
        shown.display({.xLabel = "Training examples",
                       .isLogarithmic = true,
                       .xs = {4072},
                       .series = {series("belief"), series("full")}},
                      {});
        auto* plot = shown.findChild<QCustomPlot*>();
        plot->replot();
        QCOMPARE(plot->xAxis->label(), QString("Training examples: 4,072"));
        const QSignalSpy clicks(&shown, &FigurePlot::pointClicked);
        for (const char* label : {"belief", "full"}) {
            const QPoint point = graphNamed(*plot, label)->dataPixelPosition(0).toPoint();
            QVERIFY(plot->axisRect()->rect().contains(point));
            QTest::mouseClick(plot, Qt::LeftButton, {}, point);
        }
        QCOMPARE(clicks.size(), 2);
        QCOMPARE(clicks[0][0].toInt(), 0);
        QCOMPARE(clicks[1][0].toInt(), 1);
    }

    void theExampleShowsCurvesStatesAndWhatIf() {
        const ScratchFolder folder;
        qputenv("XDG_DATA_HOME", folder.path().c_str());
        {
            WindowDriver first(folder / "first");
            QSignalSpy wanted(&first.session(), &Session::workspaceWanted);
            first.click("openExample");
            QVERIFY(wanted.wait(patience));
            QCOMPARE(wanted[0][0].toString().toStdString(), (folder / "statelens/example").string());
        }
        WindowDriver driver(folder / "statelens/example");
        QTRY_VERIFY_WITH_TIMEOUT(driver.visible<QCustomPlot>("figurePlot").size() >= 2, patience);
        QCOMPARE(graphNamed(*driver.visible<QCustomPlot>("figurePlot").at(0), "Probe")->dataCount(), 3);
        driver.goTo(Page::Generations, "generationsTabs", 2);
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("whatIfStates"), 7, patience);
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("whatIfSamples", 1).count("log p"), 5, patience);
    }

    void aStudyIsBuiltExploredAndExported() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "a lab's");
        openCorpus(driver, folder);
        driver.goTo(Page::Experiments, "experiments", 1);
        driver.choose("preset", "your own");
        driver.tick("method-text");
        driver.tick("method-multitask");
        driver.type("variedValues", "8, 1e9x");
        QVERIFY(driver.text("studyProblem").contains("train-examples") &&
                !driver.find<QPushButton>("startStudy")->isEnabled());
        driver.type("variedValues", "8, 5000");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyProblem").contains("asks for 5000 examples"), patience);
        driver.type("variedValues", "8, 32");
        driver.type("fixedSettings", "max-steps = 20, batch-size=4, tiny-width=16");
        driver.tick("metric-perplexity");
        driver.type("studyName", "<i>&%");
        QTest::keyClick(driver.find<QSpinBox>("replicates"), Qt::Key_Up);
        QTest::keyClick(driver.find<QSpinBox>("replicates"), Qt::Key_Up);
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("plannedStages"), 9, patience);
        const QString command = driver.text("studyCommand");
        driver.click("startStudy");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyStatus").startsWith("Finished"), patience);
        VERIFY_CONTAINS(runInShell(command, folder).errors, "9 stages, 9 of them done");

        QCustomPlot* plot = driver.visible<QCustomPlot>("figurePlot").at(0);
        plot->replot();
        QCOMPARE(plot->xAxis->scaleType(), QCPAxis::stLogarithmic);
        const QPoint point = graphNamed(*plot, "text")->dataPixelPosition(1).toPoint();
        QTest::mouseMove(plot, point);
        QTest::mouseClick(plot, Qt::LeftButton, {}, point);
        QCOMPARE(driver.column("seeds", 0), (QStringList{"1", "2"}));
        const double first = driver.cell("seeds", 0, 1).toDouble();
        const double mean = (first + driver.cell("seeds", 1, 1).toDouble()) / 2;
        QVERIFY(std::abs(mean - graphNamed(*plot, "text")->dataMainValue(1)) < 1e-3);
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("examples"), 12, patience);

        const double difference = mean - graphNamed(*plot, "multitask")->dataMainValue(1);
        driver.clickTab("studyDetails", 2);
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("differences"), 2, patience);
        QVERIFY(std::abs(driver.cell("differences", 1, 3).toDouble() - difference) < 3e-3);

        QTest::mouseClick(plot, Qt::LeftButton, {},
                          qobject_cast<FigurePlot*>(plot->parent())->labels().places().at("text").center().toPoint());
        QTRY_COMPARE_WITH_TIMEOUT(graphNamed(*plot, "text")->dataCount(), 0, patience);
        const double height = plot->yAxis->range().size();
        driver.press(plot, Qt::Key_Plus);
        QVERIFY(plot->yAxis->range().size() < height);

        driver.trigger("The report as HTML");
        driver.saveAs(folder / "report.html");
        const std::string report = readFile(folder / "report.html");
        QVERIFY(contains(report, "<svg") && contains(report, "<h1>&lt;i&gt;&amp;%</h1>") && !contains(report, "<i>"));
        const ProcessResult exported = runInShell("statelens --workspace \"a lab's\" --export '<i>&%' -o out", folder);
        QVERIFY2(exported.succeeded(), exported.errors.c_str());
        QVERIFY(readFile(folder / "out/<i>&%-1.pdf").starts_with("%PDF") &&
                !contains(readFile(folder / "out/<i>&%-1.pdf"), "/Subtype /Image"));
        VERIFY_CONTAINS(readFile(folder / "out/<i>&%-1.svg"), ">multitask</text>");
        QCOMPARE(QImage((folder / "out/<i>&%-1.png").c_str()).width(), 1800);
        VERIFY_CONTAINS(readFile(folder / "out/<i>&%-plotted.csv"),
                        "text,replicate,32.0,1," + formatFixed(first, 3).substr(0, 3));

        driver.clickTab("studyDetails", 1);
        const QString transcript = driver.cell("examples", 5, 0);
        driver.openRow("examples", 5);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("samples").contains("log p"), patience);
        QCOMPARE(driver.session().selection().transcript()->id, transcript.toStdString());
        driver.session().launcher().removeStudy("<i>&%");
        QTRY_VERIFY_WITH_TIMEOUT(driver.session().catalogue().studies.empty() &&
                                     std::filesystem::is_empty(folder / "a lab's/stages"),
                                 patience);
        QCOMPARE(driver.text("problems"), "");
    }

    void runsAreClonedSortedRenamedAndDeleted() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.startSmallRun(folder.write("data", toNativeText(generateTranscripts(worldNamed("alchemy"), 30, 1))),
                             "10");
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("runStatus"), "Trained for all 10 steps.", patience);
        driver.type("batch-size", "7");
        driver.click("cloneRun");
        driver.type("max-steps", "9");
        const ProcessResult trained = runInShell(driver.text("runCommand"), folder);
        QVERIFY2(trained.succeeded(), trained.errors.c_str());
        QTRY_COMPARE_WITH_TIMEOUT(driver.column("runs", 1), (QStringList{"finished", "finished"}), patience);
        auto* runs = driver.find<QTreeView>("runs");
        QCOMPARE(runs->model()->columnCount(), 4);
        QTest::mouseClick(runs->header()->viewport(), Qt::LeftButton, {},
                          {runs->header()->sectionViewportPosition(3) + 20, 8});
        QCOMPARE(driver.column("runs", 3), (QStringList{"9", "10"}));

        driver.clickCell("runs", 0);
        driver.click("renameRun");
        driver.type("newName", "short/one");
        driver.click("accept");
        QTRY_COMPARE_WITH_TIMEOUT(driver.cell("runs", 0, 0), "short/one", patience);
        QTimer::singleShot(100, [&] { driver.window.findChild<QMessageBox*>()->buttons().back()->click(); });
        driver.click("removeRun");
        QTRY_COMPARE_WITH_TIMEOUT(driver.column("runs", 0), QStringList{"multitask-1"}, patience);
        QVERIFY(!std::filesystem::exists(folder / "workspace/runs/multitask-2"));
    }
};

QTEST_MAIN(ResultsTest)
#include "results_test.moc"
