#include "../training/small_runs.h"
#include "driver/window_driver.h"

#include "support/files.h"
#include "widgets/session/own_layers.h"

#include <QClipboard>

using namespace statelens;
using namespace statelens::testing;

/// States, Generations and Compare, on a workspace with three small runs.
class WorkbenchTest : public QObject {
    Q_OBJECT

    SmallRuns runs_{150};
    Workspace workspace_{runs_ / "workspace"};
    std::vector<Transcript> transcripts_ = generateTranscripts(worldNamed("alchemy"), 12, 2);
    CorpusEntry corpus_;

    void open(WindowDriver& driver, Page page, const QStringList& runs) {
        driver.goTo(page);
        driver.clickCell("transcripts", 0);
        driver.session().selection().selectCell(2, "");
        driver.showRuns(runs);
    }

private slots:
    void initTestCase() {
        for (const auto& [name, method, steps] :
             {std::tuple("<b>good", "multitask", 700), {"latent", "latent", 6}, {"poor", "multitask", 40}}) {
            TrainingRequest request = runs_.request(concat("workspace/runs/", name), method, steps);
            request.settings.stateWeight = 0.5;
            request.settings.trainExamples = steps < 10 ? 12 : 0;
            request.settings.annotations = steps < 10 ? 8 : 0;
            train(request, {}, {});
        }
        for (Transcript& transcript : transcripts_) {
            for (Step& step : transcript.steps) {
                step.states["second"] = step.states.at(goldLayer);
            }
        }
        transcripts_[1].steps[3].states["second"] =
            State{transcripts_[1].steps[3].state(goldLayer)->front(), {"beaker 2", "contents", "brown green yellow"}};
        transcripts_.back().steps[2].states.clear();
        corpus_ = workspace_.addCorpus({"native", transcripts_}, "dev", {});
    }

    void statesOfSeveralRunsAreInspected() {
        WindowDriver driver(workspace_.folder());
        open(driver, Page::States, {"<b>good", "poor"});
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("statesStatus").count("of 42 states right"), 2, patience);
        driver.clickWords("statesText", "the third beaker");
        QCOMPARE(driver.session().selection().entity(), "beaker 3");
        QCOMPARE(driver.column("alternatives", 0).join(""), "AAAAABBBBB");
        driver.click("firstError");
        QTRY_VERIFY_WITH_TIMEOUT(driver.session().selection().step() < 2, patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QTableView>("statesGrid")->currentIndex().data().toString().contains("✗"),
                                 patience);

        driver.clickTab("statesTabs", 2);
        driver.click("surveyErrors");
        QTRY_COMPARE_WITH_TIMEOUT(driver.find<QTreeView>("entityErrors")->model()->columnCount(), 3, patience);
        QVERIFY(graphNamed(*driver.visible<QCustomPlot>("figurePlot").at(0), "B")->dataCount() >= 2);
        QCOMPARE(driver.rows("entityErrors"), 7);
        const QString worst = driver.cell("transcriptErrors", 0, 0);
        driver.openRow("transcriptErrors", 0);
        QCOMPARE(driver.session().selection().transcriptId(), worst.toStdString());
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QTableView>("statesGrid")->currentIndex().data().toString().contains("✗"),
                                 patience);

        driver.showRuns({"latent"});
        driver.clickTab("statesTabs", 3);
        QTRY_COMPARE_WITH_TIMEOUT(driver.column("rounds", 1), (QStringList{"4", "4", "4"}), patience);
        driver.clickCell("imputed", 1);
        QCOMPARE(driver.column("imputedCandidates", 1).filter("Chosen:").size(), 3);
        QCOMPARE(driver.text("problems"), "");
    }

    void generationsAreExplored() {
        WindowDriver driver(workspace_.folder());
        open(driver, Page::Generations, {"poor", "<b>good"});
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("samples", 1).count("log p"), 5, patience);
        QVERIFY(driver.text("samples", 1).contains("B: <b>good"));
        QVERIFY(driver.visible<QTextEdit>("samples")[1]->document()->find("↵").charFormat().toolTip().contains('%'));
        const QString before = driver.text("samples", 1);
        driver.click("resample");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("samples", 1).count("log p") == 5 && driver.text("samples", 1) != before,
                                 patience);

        driver.type("typedSentence", "drain the blue beaker");
        QTest::keyClick(driver.find<QLineEdit>("typedSentence"), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("samples").contains("✗ incoherent  there is no blue chemical"), patience);
        driver.clickTab("otherSentences", 1);
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("unsampled") > 0, patience);
        const QString valid = driver.cell("unsampled", 0, 0);
        driver.openRow("unsampled", 0);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("samples").contains(valid + " ↵\n✓ coherent"), patience);
        driver.clickWords("samples", "Play on");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("samplesText").endsWith("3 (played)   " + valid), patience);
        driver.click("takeBack");
        QVERIFY(!driver.text("samplesText").contains("played"));

        driver.clickTab("generationsTabs", 1);
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("cases") == 48 || driver.find<QPushButton>("surveyCases")->isVisible(),
                                 patience);
        QTest::mouseClick(driver.find<QPushButton>("surveyCases"), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("casesStatus").startsWith("240 samples of B in 48 contexts"), patience);
        const QString count = driver.find<QPushButton>("wrongIncoherent")->text().section(' ', 0, 0);
        driver.click("wrongIncoherent");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("casesStatus").startsWith(count + " samples"), patience);
        QCOMPARE(driver.column("cases", 4).filter("✗").size(), driver.rows("cases"));
        driver.clickCell("cases", 1);
        QVERIFY(driver.text("caseSamples", 1).contains("Wrong about beaker"));
        driver.click("wrongIncoherent");
        driver.choose("caseChange", "B fixed the sentence");
        QTRY_COMPARE_WITH_TIMEOUT(driver.column("cases", 5).filter(QRegularExpression("^[45] of 5")).size(),
                                  driver.rows("cases"), patience);
        QCOMPARE(driver.text("problems"), "");
    }

    void whatIfEditsAndSplices() {
        WindowDriver driver(workspace_.folder());
        open(driver, Page::Generations, {"<b>good"});
        driver.clickTab("generationsTabs", 2);
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("whatIfStates"), 7, patience);
        QCOMPARE(driver.column("whatIfStates", 2), driver.column("whatIfStates", 1));
        auto* text = driver.find<QPlainTextEdit>("whatIfText");
        text->moveCursor(QTextCursor::End);
        QTest::keyClick(text, Qt::Key_Return);
        QTest::keyClicks(
            text, QString::fromStdString(worldNamed("alchemy").simulator().validSentences(transcripts_[0], 2).front()));
        QTRY_COMPARE_WITH_TIMEOUT(driver.column("whatIfStates", 4).filter("Δ").size(), 1, patience);
        QVERIFY(driver.column("whatIfStates", 2) != driver.column("whatIfStates", 1));
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("whatIfSamples", 1).count("log p"), 5, patience);
        QVERIFY(*driver.session().selection().transcript() == transcripts_[0]);

        driver.clickTab("generationsTabs", 3);
        driver.choose("spliceEntity", "beaker 2");
        driver.clickCell("donors", 0);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("spliceStatus").startsWith("The vectors of “the second beaker"), patience);
        QVERIFY(driver.cell("spliced", 0, 3).toDouble() >
                driver.cell("spliced", driver.rows("spliced") - 1, 3).toDouble());
        QVERIFY(driver.column("spliced", 1).contains("still valid"));
        QVERIFY(driver.text("donorText").startsWith("0   the first beaker"));
    }

    void annotationsAreComparedEditedKeptAndTrainedOn() {
        const std::string source = readFile(corpus_.file);
        {
            WindowDriver driver(workspace_.folder());
            open(driver, Page::Compare, {"<b>good"});
            QTRY_COMPARE_WITH_TIMEOUT(driver.text("disagreements"), "1 step disagrees", patience);
            QCOMPARE(driver.cell("agreement", 0, 4) + driver.cell("agreement", 0, 5) + driver.cell("agreement", 0, 6),
                     "501");
            driver.click("nextDisagreement");
            QCOMPARE(driver.session().selection().example(), (Example{1, 3}));
            QCOMPARE(driver.column("facts", 3).mid(1, 2), (QStringList{"≠ brown green yellow", "− missing"}));

            driver.editCell("facts", 1, "blue");
            QVERIFY(driver.text("editProblem").contains("is not an Alchemy fact"));
            driver.editCell("facts", 1, "brown");
            QCOMPARE(driver.cell("facts", 1, 4), "≠ brown");
            driver.trigger("Undo changing a fact");
            QVERIFY(driver.cell("facts", 1, 4).startsWith("= "));
            driver.click("redo");

            driver.choose("column1", "Predicted by <b>good");
            driver.clickTab("compareTabs", 1);
            QTRY_COMPARE_WITH_TIMEOUT(driver.rows("suggestions"), 1, patience);
            driver.clickCell("suggestions", 0);
            QTRY_VERIFY_WITH_TIMEOUT(driver.rows("facts") == 7 && driver.areComparedColumnsReady(), patience);
            driver.choose("acceptedSource", "Predicted");
            driver.click("acceptState");
            QCOMPARE(driver.column("facts", 4), driver.column("facts", 3));
            QTRY_COMPARE_WITH_TIMEOUT(driver.rows("suggestions"), 0, patience);
            driver.press(driver.find<QTreeView>("facts"), Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
            QVERIFY(QGuiApplication::clipboard()->text().contains("\nbeaker 1\tcontents\t"));
            driver.window.close();
        }
        WindowDriver driver(workspace_.folder());
        QTRY_VERIFY_WITH_TIMEOUT(driver.session().ownLayers().isReady(), patience);
        QCOMPARE(factsAbout(*driver.session().ownLayers().stateAt("mine", {1, 3}), "beaker 2").at(0).value, "brown");
        driver.click("exportLayer");
        driver.saveAs(runs_ / "mine.jsonl");
        QVERIFY(readCorpus(runs_ / "mine.jsonl").transcripts.back().steps[2].state("mine") != nullptr);
        driver.click("trainOnLayer");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("runCommand").contains("--layer mine"), patience);
        driver.type("max-steps", "2");
        driver.click("startTraining");
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("runStatus"), "Trained for all 2 steps.", patience);
        QCOMPARE(readFile(corpus_.file), source);
        QCOMPARE(driver.text("problems"), "");
    }

    void anotherThemeReachesWhatIsDrawnAlready() {
        WindowDriver driver(workspace_.folder());
        open(driver, Page::Generations, {"poor"});
        driver.clickTab("generationsTabs", 0);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("samples").contains("log p"), patience);
        const auto lightnessOfRemarks = [&] {
            return driver.visible<QTextEdit>("samples")
                .at(0)
                ->document()
                ->find("log p")
                .charFormat()
                .foreground()
                .color()
                .lightness();
        };
        driver.trigger("Dark");
        QVERIFY(driver.find<QCustomPlot>("lossPlot")->xAxis->labelColor().lightness() > 200 &&
                lightnessOfRemarks() > 150);
        driver.trigger("Light");
        QVERIFY(driver.find<QCustomPlot>("lossPlot")->xAxis->labelColor().lightness() < 50 &&
                lightnessOfRemarks() < 110);
    }
};

QTEST_MAIN(WorkbenchTest)
#include "workbench_test.moc"
