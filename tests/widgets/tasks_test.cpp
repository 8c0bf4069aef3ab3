// What users come to the window for, each done by clicks and keys on the example or on a table of stories.

#include "analysis/survey.h"
#include "driver/window_driver.h"
#include "example/example.h"
#include "support/files.h"
#include "widgets/session/own_layers.h"
#include "widgets/states/timeline_view.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

/// In each of eight stories the cup moves at step 2. The layer "second" spells everything otherwise, and in the first
/// story it has the cup in the wrong room.
std::string storyTable() {
    std::string table = "story_id,step,sentence,entity,attribute,value,layer\n";
    for (int story = 0; story < 8; ++story) {
        for (int step = 0; step < 4; ++step) {
            const std::string start = concat("story-", story, ",", step, ",On day ", story, " it is hour ", step, ".,");
            const std::string room = step < 2 ? "hall" : "loft";
            table += concat(start, "cup,place,", room, ",gold\n", start, "red box,place,drawer,gold\n");
            table += concat(start, "cup,place,", story == 0 && step >= 2 ? "yard" : room, ",second\n", start,
                            "Red Box,place,the drawer,second\n");
        }
    }
    return table;
}

void importStories(WindowDriver& driver, const ScratchFolder& folder) {
    driver.drop(folder.write("stories.csv", storyTable()));
    driver.click("accept");
    QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 8, patience);
}

std::string ownValue(WindowDriver& driver, std::size_t step, const std::string& entity) {
    const State* state = driver.session().ownLayers().stateAt("mine", {0, step});
    return state == nullptr || factsAbout(*state, entity).empty() ? "none" : factsAbout(*state, entity).front().value;
}

} // namespace

class TasksTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    std::filesystem::path example_ = folder_ / "example";

private slots:
    void initTestCase() { unpackExample(Workspace(example_), {}); }

    void whereDoesMyModelLoseTrack() {
        WindowDriver driver(example_);
        SelectionModel& selection = driver.session().selection();
        driver.goTo(Page::States);
        auto* timeline = driver.find<TimelineView>("timeline");
        QTRY_VERIFY_WITH_TIMEOUT(timeline->isVisible() && timeline->rows().size() == 7, patience);
        driver.choose("transcriptOrder", "Most errors");
        QTRY_VERIFY_WITH_TIMEOUT(selection.example()->transcript > 0 &&
                                     driver.find<QListView>("transcripts")->currentIndex().row() == 0,
                                 patience);
        QTRY_COMPARE_WITH_TIMEOUT(timeline->rows().size(), 7, patience);
        QTest::mouseClick(timeline->viewport(), Qt::LeftButton, {}, timeline->cellRect(0, 1).center());
        QCOMPARE(selection.entity(), "beaker 2");
        driver.press(timeline, Qt::Key_N);
        QTRY_VERIFY_WITH_TIMEOUT(selection.step() > 0 || selection.entity() != "beaker 2", patience);
        QTRY_VERIFY2_WITH_TIMEOUT(timeline->accessibleDescription().contains("✗"),
                                  qPrintable(timeline->accessibleDescription()), patience);
        QVERIFY(!driver.column("alternatives", 1).front().startsWith("✓") ||
                !driver.column("alternatives", 1).at(5).startsWith("✓"));
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("statesStatus").count("of 42 states right."), 2, patience);
    }

    void aLongTranscriptIsReadWholeAndWhatIsUnreadSaysSo() {
        WindowDriver driver(example_);
        Transcript whole{.id = "long", .domain = "alchemy"};
        for (const Transcript& part : generateTranscripts(worldNamed("alchemy"), 5, 3)) {
            whole.steps.insert(whole.steps.end(), part.steps.begin(), part.steps.end());
        }
        driver.drop(folder_.write("long.jsonl", toNativeText({whole})));
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 1, patience);
        emit driver.session().resultWanted(Page::States);
        QVERIFY(driver.text("statesStatus").contains("0 of 30 steps read"));
        QVERIFY(driver.cell("statesGrid", 29, 1).contains("A … not read yet"));
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("statesStatus").count("of 210 states right."), 2, patience);
        driver.choose("corpora", "alchemy, test");
        driver.window.close();
    }

    void whyDidItWriteThat() {
        WindowDriver driver(example_);
        driver.goTo(Page::Generations, "generationsTabs", 0);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("coherenceByState").contains("coherent where its state is right"),
                                 patience);
        driver.session().selection().selectCell(2, "");
        QVERIFY(driver.text("trueSentence")
                    .endsWith(QString::fromStdString(driver.session().selection().transcript()->steps[3].text)));
        driver.clickWords("samples", "Tokens");
        QTRY_VERIFY_WITH_TIMEOUT(!driver.column("rivalTokens", 2).filter("%").isEmpty(), patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("unsampled") > 1, patience);
        QVERIFY(driver.cell("unsampled", 0, 1).toDouble() > driver.column("unsampled", 1).back().toDouble());
    }

    void whichSamplesDoesItsOwnStateTurnDown() {
        WindowDriver driver(example_);
        driver.goTo(Page::Generations, "generationsTabs", 0);
        QTRY_VERIFY_WITH_TIMEOUT(driver.session().selection().transcript(), patience);
        // The run is mostly coherent, so this goes to a context where its stored samples were not.
        const RunEntry run = driver.session().selection().shownRuns().at(0).run;
        const std::string corpusId = driver.session().selection().corpusId();
        const Corpus corpus = readCorpus(driver.session().catalogue().corpus(corpusId)->file);
        const Survey survey = readSurvey(Workspace::surveyFile(run, corpusId, ""), corpus, run.settings.layer);
        const auto hard = std::ranges::find_if(survey.contexts, [](const SurveyedContext& one) {
            return one.isCoherent() == false && one.isStateRight() == true;
        });
        QVERIFY(hard != survey.contexts.end());
        driver.session().selection().selectExample(hard->example, "");
        driver.find<QSpinBox>("sampleCount")->setValue(20);
        driver.choose("decoding", "Checked");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("samples").contains("Turned down “"), patience);
        driver.choose("decoding", "Reranked");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("samples").contains("it needs a second run"), patience);
    }

    void annotationsAreCorrectedOneFactAtATime() {
        const ScratchFolder folder;
        {
            WindowDriver driver(folder / "workspace");
            importStories(driver, folder);
            driver.goTo(Page::Compare);
            driver.choose("column1", "Choose a layer");
            driver.session().selection().selectCell(0, "");
            QTRY_VERIFY_WITH_TIMEOUT(driver.rows("facts") == 2 && driver.cell("facts", 0, 3) == "= hall", patience);
            driver.editCell("facts", 0, "porch");
            QCOMPARE(ownValue(driver, 0, "cup") + ownValue(driver, 0, "red box") + ownValue(driver, 1, "cup"),
                     "porchdrawerhall");
            driver.click("carryForward");
            QCOMPARE(ownValue(driver, 1, "cup") + ownValue(driver, 2, "cup"), "porchloft");
            driver.press(driver.find<QTreeView>("facts"), Qt::Key_Z, Qt::ControlModifier);
            QCOMPARE(ownValue(driver, 0, "cup") + ownValue(driver, 1, "cup"), "porchhall");
            driver.click("redo");
            driver.click("addFact");
            driver.type("factEntity", "lid");
            driver.type("factAttribute", "place");
            driver.type("factValue", "sink");
            driver.click("accept");
        }
        WindowDriver driver(folder / "workspace");
        QTRY_COMPARE_WITH_TIMEOUT(ownValue(driver, 1, "cup") + ownValue(driver, 1, "lid") + ownValue(driver, 3, "cup"),
                                  "porchsinkloft", patience);
        driver.goTo(Page::Compare);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("ownLayerCount").endsWith("of its 32 states."), patience);
        const int promised = driver.text("ownLayerCount").section(' ', 3, 3).toInt();
        driver.click("trainOnLayer");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("runCommand").contains("--layer mine"), patience);
        driver.type("max-steps", "2");
        driver.click("startTraining");
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("runStatus"), "Trained for all 2 steps.", patience);
        QCOMPARE(driver.session().selection().run()->record->annotations, promised);
    }

    void aLayerOfTheReleaseKeepsItsMeaning() {
        const ScratchFolder folder;
        std::filesystem::copy(qEnvironmentVariable("STATELENS_FIXTURES").toStdString() + "/workspace-1", folder / "old",
                              std::filesystem::copy_options::recursive);
        WindowDriver driver(folder / "old");
        QTRY_VERIFY_WITH_TIMEOUT(driver.session().ownLayers().isReady(), patience);
        driver.goTo(Page::Compare);
        QCOMPARE(driver.session().ownLayers().layers().at("mine")->size(), 1);
        QVERIFY(!driver.find<QComboBox>("ownLayerBase")->isEnabled());
    }

    void doTheseTwoAnnotationsAgree() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        importStories(driver, folder);
        driver.goTo(Page::Compare);
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("disagreements").section(' ', -3, -3), "32", patience);
        driver.tick("agreeLoosely");
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("disagreements"), "2 steps disagree", patience);
        // 62 of 64 facts agree. By chance (32 × 32 + 16 × 16 + 16 × 14) / 64 would, so κ is 38.5 / 40.5.
        QVERIFY(driver.cell("agreement", 0, 1).startsWith("96.9% (") &&
                driver.cell("agreement", 0, 2).startsWith("0.95 (0."));
        auto* facts = driver.find<QTreeView>("facts");
        driver.press(facts, Qt::Key_N);
        QTRY_COMPARE_WITH_TIMEOUT(driver.session().selection().step(), 2, patience);
        driver.press(facts, Qt::Key_2);
        QTRY_COMPARE_WITH_TIMEOUT(driver.session().selection().step(), 3, patience);
        driver.press(facts, Qt::Key_1);
        QTRY_COMPARE_WITH_TIMEOUT(ownValue(driver, 2, "cup") + ownValue(driver, 3, "cup"), "yardloft", patience);
    }

    void whichOfMyRunsIsBest() {
        WindowDriver driver(example_);
        driver.goTo(Page::Experiments, "experiments", 0);
        driver.type("runFilter", "Judged");
        auto* runs = driver.find<QTreeView>("runs");
        QTRY_COMPARE_WITH_TIMEOUT(runs->model()->headerData(2, Qt::Horizontal), "Entity accuracy", patience);
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("runs"), 3, patience);
        runs->sortByColumn(2, Qt::DescendingOrder);
        QVERIFY(driver.cell("runs", 0, 0).contains("20000 examples"));
        // Its study also has its checked samples, which pass 95%. The column is of plain ones, like the other runs'.
        QCOMPARE(runs->model()->headerData(4, Qt::Horizontal), "Coherent samples");
        QCOMPARE(driver.cell("runs", 0, 4), "86.8%");
        driver.clickCell("runs", 1);
        driver.clickCell("runs", 0, 0, Qt::ControlModifier);
        for (const int row : {0, 1}) {
            QTRY_VERIFY_WITH_TIMEOUT(driver.lossPoints() > 0 &&
                                         graphNamed(*driver.visible<QCustomPlot>("lossPlot").front(),
                                                    driver.cell("runs", row, 0) + ", kept") != nullptr,
                                     patience);
        }
        driver.click("cloneRun");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("runCommand").contains("--train-examples 20000"), patience);
        driver.type("max-steps", "2");
        driver.click("startTraining");
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("runStatus"), "Trained for all 2 steps.", patience);
    }

    void aStudyIsCopiedAndItsFormIsKept() {
        {
            WindowDriver driver(example_);
            driver.goTo(Page::Results, "results", 0);
            driver.click("copyStudy");
            // The unchanged copy is the same study, so nothing waits.
            // A second seed repeats all but denoising, whose weights were removed and are needed again.
            QTRY_COMPARE_WITH_TIMEOUT(driver.text("studyCost").section('.', 0, 0), "18 stages, 18 of them done",
                                      patience);
            driver.find<QSpinBox>("replicates")->setValue(2);
            QTRY_COMPARE_WITH_TIMEOUT(driver.text("studyCost").section('.', 0, 0), "35 stages, 17 of them done",
                                      patience);
            const auto boxes = driver.find<QGraphicsView>("planGraph")->items();
            QCOMPARE(std::ranges::count_if(boxes, [](const QGraphicsItem* item) { return !item->toolTip().isEmpty(); }),
                     18);
            driver.window.close();
        }
        WindowDriver driver(example_);
        driver.goTo(Page::Experiments, "experiments", 1);
        QTRY_COMPARE_WITH_TIMEOUT(driver.find<QSpinBox>("replicates")->value(), 2, patience);
    }

    void aRunThatFailedAtOnceReopensAsFailed() {
        const ScratchFolder folder;
        {
            WindowDriver driver(folder / "workspace");
            importStories(driver, folder);
            driver.session().launcher().importAnswers(
                QString::fromStdString(folder.write("answers.csv", "no,answers\n1,2\n")));
            QTRY_VERIFY_WITH_TIMEOUT(!driver.text("problems").isEmpty(), patience);
            driver.window.close();
        }
        WindowDriver driver(folder / "workspace");
        driver.goTo(Page::Experiments);
        QTRY_COMPARE_WITH_TIMEOUT(driver.cell("runs", 0, 1), "failed", patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("runStatus").contains("answers.csv"), patience);
    }

    void whatDidTheStudyFind() {
        WindowDriver driver(example_);
        driver.goTo(Page::Results, "results", 0);
        QTRY_COMPARE_WITH_TIMEOUT(driver.visible<QLabel>("question").size(), 2, patience);
        QCOMPARE(driver.text("question"), "Does the probe stay below its upper bound?");
        const Figure figure = driver.session().selection().study()->report.figures.front();
        const double gap = figure.series[0].points.back().value - figure.series[1].points.back().value;
        QCOMPARE(driver.text("answerSize").toStdString(), "+" + formatFixed(100 * gap, 1) + " points");
        QVERIFY(driver.text("answer") == "Yes" && driver.text("answerDetails").startsWith("95%: +"));

        // The example keeps no weights of this point.
        QCustomPlot* plot = driver.visible<QCustomPlot>("figurePlot").at(0);
        plot->replot();
        QTest::mouseClick(plot, Qt::LeftButton, {}, graphNamed(*plot, "Probe")->dataPixelPosition(0).toPoint());
        QTest::qWait(300);
        const QString transcript = driver.cell("examples", 9, 0);
        driver.openRow("examples", 9);
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QWidget>("transcriptGrid")->isVisible(), patience);
        QTRY_COMPARE_WITH_TIMEOUT(driver.session().selection().transcriptId(), transcript.toStdString(), patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QWidget>("banner")->isVisible(), patience);
        driver.goTo(Page::Results);
        QTRY_VERIFY_WITH_TIMEOUT(!driver.find<QWidget>("banner")->isVisible(), patience);
    }

    void putItInMyPaper() {
        WindowDriver driver(example_);
        driver.goTo(Page::Results, "results", 0);
        driver.click("exportFigure");
        driver.type("exportTitle", "Beakers & probes");
        QVERIFY(!driver.find<QLabel>("exportPreview")->pixmap().isNull());
        driver.click("accept");
        driver.saveAs(folder_ / "figure.svg");
        const std::string picture = readFile(folder_ / "figure.svg");
        VERIFY_CONTAINS(picture, "width=\"76.99");
        QVERIFY(contains(picture, ">Beakers &amp; probes</text>") && contains(picture, "font-size=\"10\""));

        driver.trigger("The report as HTML");
        driver.saveAs(folder_ / "report.html");
        for (const char* part : {"Generated Alchemy", "150 transcripts of alchemy, with 600 contexts",
                                 "<td>Seeds</td><td>1</td>", "<td>tiny</td>", "To repeat it"}) {
            VERIFY_CONTAINS(readFile(folder_ / "report.html"), part);
        }
    }

    void iAmNewHere() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.click("openManual");
        QVERIFY(driver.text("manualText").startsWith("The first ten minutes"));
        driver.find<QTextBrowser>("manualText")->window()->close();
        importStories(driver, folder);
        driver.drop(folder.write("more.csv", storyTable().substr(0, storyTable().find("story-3"))));
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 3, patience);

        driver.press(driver.find<QListView>("transcripts"), Qt::Key_K, Qt::ControlModifier);
        driver.pick("day 2 it is hour 3");
        QCOMPARE(driver.session().selection().example(), (Example{2, 3}));
        driver.click("searchEverything");
        driver.pick("glossary");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("manualText").startsWith("Glossary"), patience);
    }
};

QTEST_MAIN(TasksTest)
#include "tasks_test.moc"
