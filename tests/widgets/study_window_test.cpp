#include "desk/desk.h"
#include "studies/presets.h"
#include "worlds/world.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

void openStudyCorpus(Desk& desk, const ScratchFolder& folder) {
    std::vector<Transcript> transcripts = generateTranscripts(worldNamed("alchemy"), 30, 1);
    for (Transcript& transcript : transcripts) {
        for (Step& step : transcript.steps) {
            step.states["first"] = State{step.state(goldLayer)->front()};
        }
    }
    desk.drop(folder.write("alchemy.jsonl", toNativeText(transcripts)));
    QTRY_VERIFY_WITH_TIMEOUT(desk.rows("transcripts") > 0, patience);
}

void openStudyForm(Desk& desk) {
    desk.goTo(Page::Experiments);
    desk.clickTab("experiments", 1);
}

} // namespace

class StudyWindowTest : public QObject {
    Q_OBJECT

private slots:
    void everyPresetRunsFromTheForm() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        openStudyCorpus(desk, folder);
        openStudyForm(desk);
        QTest::keyClick(desk.find<QComboBox>("scale"), Qt::Key_End);
        desk.click("planStudy");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("studyCost").startsWith("7 stages, 0 of them done. The rest trains"),
                                 patience);
        QCOMPARE(desk.rows("plannedStages"), 7);
        // The last preset needs Boxes.
        for (const Preset& preset : std::span(presets()).first(presets().size() - 1)) {
            openStudyForm(desk);
            if (preset.name != presets().front().name) {
                QTest::keyClick(desk.find<QComboBox>("preset"), Qt::Key_Down);
            }
            if (preset.name == "prompting") {
                desk.choose("studyModel", "tiny-causal");
            }
            desk.click("startStudy");
            QTRY_VERIFY_WITH_TIMEOUT(
                desk.find<QComboBox>("studies")->currentText().startsWith(QString::fromStdString(preset.name)),
                patience);
            QTRY_VERIFY_WITH_TIMEOUT(
                desk.text("studyStatus").startsWith("Finished") || !desk.text("problems").isEmpty(), patience);
            QCOMPARE(desk.text("problems"), "");
            QVERIFY(desk.visible<QCustomPlot>("figurePlot").at(0)->graphCount() >= 3);
            QCOMPARE(desk.text("findings").contains("Is annotating more worth it?"), preset.name == "diagnose");
        }
    }

    void theQueueIsPausedReorderedAndHandedToAWorker() {
        const ScratchFolder folder;
        const Workspace workspace(folder / "workspace");
        {
            Desk desk(workspace.folder());
            desk.startSmallRun(folder.write("data", toNativeText(generateTranscripts(worldNamed("alchemy"), 30, 1))),
                               "1000000");
            QTRY_VERIFY_WITH_TIMEOUT(desk.lossPoints() > 0, patience);
            desk.type("max-steps", "5");
            desk.click("startTraining");
            desk.clickTab("experiments", 2);
            desk.click("pauseQueue");
            const auto* queue = desk.find<QTreeWidget>("queue");
            QTRY_COMPARE_WITH_TIMEOUT(queue->findItems("Waiting", Qt::MatchStartsWith, 2).size(), 2, patience);
            desk.clickCell("queue", 1);
            desk.click("moveEarlier");
            desk.click("pauseQueue");
            QTRY_COMPARE_WITH_TIMEOUT(queue->topLevelItem(0)->text(2), "Finished", patience);
            QCOMPARE(queue->topLevelItem(0)->text(0), "multitask-2");
            desk.window.close();
            desk.click("accept");
            QTRY_VERIFY_WITH_TIMEOUT(!desk.window.isVisible(), patience);
        }
        QTRY_VERIFY_WITH_TIMEOUT(workspace.catalogue().runs.at(0).hasStatus(RunStatus::Running), patience);
        Desk desk(workspace.folder());
        desk.goTo(Page::Experiments);
        QVERIFY(desk.find<QWidget>("queue")->isVisible());
        desk.clickTab("experiments", 0);
        QTRY_COMPARE(desk.rows("runs"), 2);
        QCOMPARE(desk.cell("runs", 0, 1), "in the background");
        desk.clickCell("runs", 0);
        desk.click("stopRun");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cell("runs", 0, 1), "stopped", patience);
        QCOMPARE(desk.text("problems"), "");
    }
};

QTEST_MAIN(StudyWindowTest)
#include "study_window_test.moc"
