#include "driver/window_driver.h"
#include "studies/presets.h"
#include "worlds/world.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

void openStudyCorpus(WindowDriver& driver, const ScratchFolder& folder) {
    std::vector<Transcript> transcripts = generateTranscripts(worldNamed("alchemy"), 30, 1);
    for (Transcript& transcript : transcripts) {
        for (Step& step : transcript.steps) {
            step.states["first"] = State{step.state(goldLayer)->front()};
        }
    }
    driver.drop(folder.write("alchemy.jsonl", toNativeText(transcripts)));
    QTRY_VERIFY_WITH_TIMEOUT(driver.rows("transcripts") > 0, patience);
}

void openStudyForm(WindowDriver& driver) {
    driver.goTo(Page::Experiments);
    driver.clickTab("experiments", 1);
}

} // namespace

class StudyWindowTest : public QObject {
    Q_OBJECT

private slots:
    void everyPresetRunsFromTheForm() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        openStudyCorpus(driver, folder);
        openStudyForm(driver);
        QTest::keyClick(driver.find<QComboBox>("scale"), Qt::Key_End);
        driver.click("planStudy");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyCost").startsWith("7 stages, 0 of them done. The rest trains"),
                                 patience);
        QCOMPARE(driver.rows("plannedStages"), 7);
        // The last preset needs Boxes.
        for (const Preset& preset : std::span(presets()).first(presets().size() - 1)) {
            openStudyForm(driver);
            if (preset.name != presets().front().name) {
                QTest::keyClick(driver.find<QComboBox>("preset"), Qt::Key_Down);
            }
            if (preset.name == "prompting") {
                driver.choose("studyModel", "tiny-causal");
            }
            driver.click("startStudy");
            QTRY_VERIFY_WITH_TIMEOUT(
                driver.find<QComboBox>("studies")->currentText().startsWith(QString::fromStdString(preset.name)),
                patience);
            QTRY_VERIFY_WITH_TIMEOUT(
                driver.text("studyStatus").startsWith("Finished") || !driver.text("problems").isEmpty(), patience);
            QCOMPARE(driver.text("problems"), "");
            QTRY_VERIFY_WITH_TIMEOUT(driver.figureGraphs() >= 3, patience);
            QTRY_COMPARE_WITH_TIMEOUT(driver.text("findings").contains("Is annotating more worth it?"),
                                      preset.name == "diagnose", patience);
        }
    }

    void theQueueIsPausedReorderedAndHandedToAWorker() {
        const ScratchFolder folder;
        const Workspace workspace(folder / "workspace");
        {
            WindowDriver driver(workspace.folder());
            driver.startSmallRun(folder.write("data", toNativeText(generateTranscripts(worldNamed("alchemy"), 30, 1))),
                                 "1000000");
            QTRY_VERIFY_WITH_TIMEOUT(driver.lossPoints() > 0, patience);
            driver.type("max-steps", "5");
            driver.click("startTraining");
            driver.clickTab("experiments", 2);
            driver.click("pauseQueue");
            const auto* queue = driver.find<QTreeWidget>("queue");
            QTRY_COMPARE_WITH_TIMEOUT(queue->findItems("Waiting", Qt::MatchStartsWith, 2).size(), 2, patience);
            driver.clickCell("queue", 1);
            driver.click("moveEarlier");
            driver.click("pauseQueue");
            QTRY_COMPARE_WITH_TIMEOUT(queue->topLevelItem(0)->text(2), "Finished", patience);
            QCOMPARE(queue->topLevelItem(0)->text(0), "multitask-2");
            driver.window.close();
            driver.click("accept");
            QTRY_VERIFY_WITH_TIMEOUT(!driver.window.isVisible(), patience);
        }
        QTRY_VERIFY_WITH_TIMEOUT(workspace.catalogue().runs.at(0).hasStatus(RunStatus::Running), patience);
        WindowDriver driver(workspace.folder());
        driver.goTo(Page::Experiments);
        QVERIFY(driver.find<QWidget>("queue")->isVisible());
        driver.clickTab("experiments", 0);
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("runs"), 2, patience);
        QTRY_COMPARE_WITH_TIMEOUT(driver.cell("runs", 0, 1), "in the background", patience);
        driver.clickCell("runs", 0);
        driver.click("stopRun");
        QTRY_COMPARE_WITH_TIMEOUT(driver.cell("runs", 0, 1), "stopped", patience);
        QCOMPARE(driver.text("problems"), "");
    }
};

QTEST_MAIN(StudyWindowTest)
#include "study_window_test.moc"
