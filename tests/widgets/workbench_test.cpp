#include "../training/small_runs.h"
#include "desk/desk.h"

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

    void open(Desk& desk, Page page, const QStringList& runs) {
        desk.goTo(page);
        desk.clickCell("transcripts", 0);
        desk.session().selectCell(2, "");
        desk.showRuns(runs);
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
        Desk desk(workspace_.folder());
        open(desk, Page::States, {"<b>good", "poor"});
        QTRY_COMPARE_WITH_TIMEOUT(desk.text("statesStatus").count("of 42 states right"), 2, patience);
        desk.clickWords("statesText", "the third beaker");
        QCOMPARE(desk.session().selection().entity, "beaker 3");
        QCOMPARE(desk.column("alternatives", 0).join(""), "AAAAABBBBB");
        desk.click("firstError");
        QTRY_COMPARE_WITH_TIMEOUT(desk.session().selection().step, 1, patience);
        QVERIFY(desk.find<QTableView>("statesGrid")->currentIndex().data().toString().contains("✗"));

        desk.clickTab("statesTabs", 1);
        desk.click("surveyErrors");
        QTRY_COMPARE_WITH_TIMEOUT(desk.rows("entityErrors"), 14, patience);
        QVERIFY(graphNamed(*desk.visible<QCustomPlot>("figurePlot").at(0), "B: poor")->dataCount() >= 2);
        const QString worst = desk.cell("transcriptErrors", 0, 0);
        desk.openRow("transcriptErrors", 0);
        QCOMPARE(desk.session().selection().transcript, worst.toStdString());
        QTRY_VERIFY_WITH_TIMEOUT(desk.find<QTableView>("statesGrid")->currentIndex().data().toString().contains("A ✗"),
                                 patience);

        desk.showRuns({"latent"});
        desk.clickTab("statesTabs", 2);
        QTRY_COMPARE(desk.column("rounds", 1), (QStringList{"4", "4", "4"}));
        desk.clickCell("imputed", 1);
        QCOMPARE(desk.column("imputedCandidates", 1).filter("Chosen:").size(), 3);
        QCOMPARE(desk.text("problems"), "");
    }

    void generationsAreExplored() {
        Desk desk(workspace_.folder());
        open(desk, Page::Generations, {"poor", "<b>good"});
        QTRY_COMPARE_WITH_TIMEOUT(desk.text("samples", 1).count("log p"), 5, patience);
        QVERIFY(desk.text("samples", 1).contains("B: <b>good"));
        QVERIFY(desk.visible<QTextEdit>("samples")[1]->document()->find("↵").charFormat().toolTip().contains('%'));
        const QString before = desk.text("samples", 1);
        desk.click("resample");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("samples", 1).count("log p") == 5 && desk.text("samples", 1) != before,
                                 patience);

        desk.type("typedSentence", "drain the blue beaker");
        QTest::keyClick(desk.find<QLineEdit>("typedSentence"), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("samples").contains("✗ incoherent  there is no blue chemical"), patience);
        QTRY_VERIFY(desk.rows("unsampled") > 0);
        const QString valid = desk.cell("unsampled", 0, 0);
        desk.openRow("unsampled", 0);
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("samples").contains(valid + " ↵\n✓ coherent"), patience);
        desk.clickWords("samples", "Play on");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("samplesText").endsWith("3   " + valid), patience);
        desk.click("takeBack");
        QVERIFY(!desk.text("samplesText").contains("3   "));

        desk.clickTab("generationsTabs", 1);
        QTRY_VERIFY_WITH_TIMEOUT(desk.rows("cases") == 48 || desk.find<QPushButton>("surveyCases")->isVisible(),
                                 patience);
        QTest::mouseClick(desk.find<QPushButton>("surveyCases"), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("casesStatus").startsWith("240 samples of B in 48 contexts"), patience);
        const QString count = desk.find<QPushButton>("wrongIncoherent")->text().section(' ', 0, 0);
        desk.click("wrongIncoherent");
        QTRY_VERIFY(desk.text("casesStatus").startsWith(count + " samples"));
        QCOMPARE(desk.column("cases", 4).filter("✗").size(), desk.rows("cases"));
        desk.clickCell("cases", 1);
        QVERIFY(desk.text("caseSamples", 1).contains("Wrong about beaker"));
        desk.click("wrongIncoherent");
        desk.choose("caseChange", "B fixed the sentence");
        QTRY_COMPARE(desk.column("cases", 5).filter(QRegularExpression("^[345] of 5")).size(), desk.rows("cases"));
        QCOMPARE(desk.text("problems"), "");
    }

    void whatIfEditsAndSplices() {
        Desk desk(workspace_.folder());
        open(desk, Page::Generations, {"<b>good"});
        desk.clickTab("generationsTabs", 2);
        QTRY_COMPARE_WITH_TIMEOUT(desk.rows("whatIfStates"), 7, patience);
        QCOMPARE(desk.column("whatIfStates", 2), desk.column("whatIfStates", 1));
        auto* text = desk.find<QPlainTextEdit>("whatIfText");
        text->moveCursor(QTextCursor::End);
        QTest::keyClick(text, Qt::Key_Return);
        QTest::keyClicks(
            text, QString::fromStdString(worldNamed("alchemy").simulator().validSentences(transcripts_[0], 2).front()));
        QTRY_COMPARE_WITH_TIMEOUT(desk.column("whatIfStates", 4).filter("Δ").size(), 1, patience);
        QVERIFY(desk.column("whatIfStates", 2) != desk.column("whatIfStates", 1));
        QCOMPARE(desk.text("whatIfSamples", 1).count("log p"), 5);
        QVERIFY(*desk.session().transcript() == transcripts_[0]);

        desk.clickTab("generationsTabs", 3);
        desk.choose("spliceEntity", "beaker 2");
        desk.clickCell("donors", 0);
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("spliceStatus").startsWith("The vectors of “the second beaker"), patience);
        QVERIFY(desk.cell("spliced", 0, 3).toDouble() > desk.cell("spliced", desk.rows("spliced") - 1, 3).toDouble());
        QVERIFY(desk.column("spliced", 1).contains("still valid"));
    }

    void annotationsAreComparedEditedKeptAndTrainedOn() {
        const std::string source = readFile(corpus_.file);
        {
            Desk desk(workspace_.folder());
            open(desk, Page::Compare, {"<b>good"});
            QTRY_COMPARE(desk.text("disagreements"), "1 steps disagree");
            QCOMPARE(desk.cell("agreement", 0, 3) + desk.cell("agreement", 0, 4) + desk.cell("agreement", 0, 5), "501");
            desk.click("nextDisagreement");
            QCOMPARE(desk.session().example(), (Example{1, 3}));
            QCOMPARE(desk.column("facts", 3).mid(1, 2), (QStringList{"≠ brown green yellow", "− missing"}));

            desk.click("acceptState");
            desk.clickCell("facts", 1, 3);
            desk.type("factValue", "blue");
            desk.click("setFact");
            QVERIFY(desk.text("editProblem").contains("is not an Alchemy fact"));
            QVERIFY(desk.find<QLineEdit>("factEntity")->completer()->model()->rowCount() == 7);
            desk.type("factValue", "brown");
            desk.click("setFact");
            QCOMPARE(desk.cell("facts", 1, 4), "≠ brown");
            desk.trigger("Undo setting a fact");
            QVERIFY(desk.cell("facts", 1, 4).startsWith("= "));
            desk.click("redo");

            desk.choose("column1", "Predicted by <b>good");
            desk.clickTab("compareTabs", 1);
            QTRY_COMPARE_WITH_TIMEOUT(desk.rows("suggestions"), 1, patience);
            desk.clickCell("suggestions", 0);
            QTRY_VERIFY(desk.rows("facts") == 7);
            desk.choose("acceptedSource", "Predicted");
            desk.click("acceptState");
            QCOMPARE(desk.column("facts", 4), desk.column("facts", 3));
            QTRY_COMPARE(desk.rows("suggestions"), 0);
            desk.press(desk.find<QTreeView>("facts"), Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
            QVERIFY(QGuiApplication::clipboard()->text().contains("\nbeaker 1\tcontents\t"));
            desk.window.close();
        }
        Desk desk(workspace_.folder());
        QTRY_VERIFY(desk.session().ownLayers().isReady());
        QCOMPARE(factsAbout(*desk.session().ownLayers().stateAt("mine", {1, 3}), "beaker 2").at(0).value, "brown");
        desk.click("exportLayer");
        desk.saveAs(runs_ / "mine.jsonl");
        QVERIFY(readCorpus(runs_ / "mine.jsonl").transcripts.back().steps[2].state("mine") != nullptr);
        desk.click("trainOnLayer");
        QTRY_VERIFY(desk.text("runCommand").contains("--layer mine"));
        desk.type("max-steps", "2");
        desk.click("startTraining");
        QTRY_COMPARE_WITH_TIMEOUT(desk.text("runStatus"), "Trained for all 2 steps.", patience);
        QCOMPARE(readFile(corpus_.file), source);
        QCOMPARE(desk.text("problems"), "");
    }

    void everyPageFitsASmallScreenAndTheThemeReachesIt() {
        Desk desk(workspace_.folder());
        desk.trigger("Dark");
        for (int page = 0; page < desk.rows("navigation"); ++page) {
            desk.goTo(static_cast<Page>(page));
            QTest::qWait(50);
            QVERIFY2(desk.window.minimumSizeHint().width() <= 1366 && desk.window.minimumSizeHint().height() <= 700,
                     qPrintable(QString::number(page)));
        }
        QVERIFY(desk.find<QCustomPlot>("lossPlot")->xAxis->labelColor().lightness() > 200);
        desk.trigger("Light");
        QTRY_VERIFY(desk.find<QCustomPlot>("lossPlot")->xAxis->labelColor().lightness() < 50);
    }
};

QTEST_MAIN(WorkbenchTest)
#include "workbench_test.moc"
