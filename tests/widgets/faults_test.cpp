#include "desk/desk.h"

#include "support/files.h"
#include "widgets/session/own_layers.h"

using namespace statelens;
using namespace statelens::testing;
namespace fs = std::filesystem;

namespace {

fs::path writeData(const ScratchFolder& folder, std::size_t count = 20) {
    return folder.write("data", toNativeText(generateTranscripts(worldNamed("alchemy"), count, 1)));
}

void acceptGoldAt(Desk& desk, std::size_t step) {
    desk.goTo(Page::Compare);
    QTRY_COMPARE(desk.rows("facts"), 7);
    desk.session().selectCell(step, "");
    desk.click("acceptState");
}

std::size_t ownStates(Desk& desk) {
    const auto& layers = desk.session().ownLayers().layers();
    return layers.contains("mine") ? layers.at("mine")->size() : 0;
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() {
        qunsetenv("FAILING_FOLDER");
        qunsetenv("FAILING_ROOM");
    }

    void twoWindowsShareAWorkspace() {
        const ScratchFolder folder;
        Desk first(folder / "workspace");
        first.startSmallRun(writeData(folder), "1000000");
        QTRY_VERIFY_WITH_TIMEOUT(
            first.lossPoints() > 0 && !first.session().workspace().readWindowState().activeJobs.empty(), patience);
        Desk second(folder / "workspace");
        second.goTo(Page::Experiments);
        QTRY_COMPARE(second.cell("runs", 0, 1), "running");
        QVERIFY(second.session().jobs().activeIds().empty() && !second.find<QPushButton>("removeRun")->isEnabled());
        first.click("stopRun");
        acceptGoldAt(first, 1);
        acceptGoldAt(second, 2);
        QTRY_VERIFY(ownStates(first) == 2 && ownStates(second) == 2);
        QCOMPARE(first.text("problems") + second.text("problems"), "");
    }

    void aFullOrReadOnlyDiskIsToldAndLosesNothingSaved() {
        const ScratchFolder folder;
        {
            Desk desk(folder / "workspace");
            desk.drop(writeData(folder));
            QTRY_COMPARE(desk.rows("transcripts"), 20);
            acceptGoldAt(desk, 1);
            QTRY_VERIFY(fs::exists(folder / "workspace/annotations") &&
                        desk.session()
                                .workspace()
                                .annotations(desk.session().selection().corpus)
                                .read(*desk.session().corpus())
                                .layers.size() == 1);
            qputenv("FAILING_ROOM", "50");
            qputenv("FAILING_FOLDER", (folder / "workspace/annotations").c_str());
            acceptGoldAt(desk, 2);
            QTRY_VERIFY(desk.text("problems").contains("step 2, was not saved") &&
                        desk.text("problems").contains("No space left"));
            cleanup();
            acceptGoldAt(desk, 3);
        }
        qputenv("FAILING_FOLDER", (folder / "workspace").c_str());
        Desk desk(folder / "workspace");
        QTRY_COMPARE(ownStates(desk), 2);
        desk.goTo(Page::Experiments);
        desk.click("startTraining");
        QTRY_VERIFY(desk.text("problems").contains("nothing can be saved") &&
                    desk.text("problems").contains("plans: cannot create the folder: Read-only"));
    }

    void aChangedSourceIsToldAndTheCopyStays() {
        const ScratchFolder folder;
        Workspace(folder / "workspace").importCorpus(writeData(folder), {});
        writeData(folder, 5);
        Desk desk(folder / "workspace");
        QTRY_VERIFY(desk.text("corpusSummary").contains("has changed since"));
        QCOMPARE(desk.session().corpus()->transcripts.size(), 20);
    }

    void aMovedWorkspaceStartsNothingUnaskedAndResumes() {
        const ScratchFolder folder;
        {
            Desk desk(folder / "here");
            desk.startSmallRun(writeData(folder), "3");
            QTRY_COMPARE_WITH_TIMEOUT(desk.text("runStatus"), "Trained for all 3 steps.", patience);
            desk.choose("model", "Run multitask-1");
            desk.type("max-steps", "1000000");
            desk.click("startTraining");
            QTRY_VERIFY_WITH_TIMEOUT(desk.text("runStatus").contains("left"), patience);
            desk.window.close();
            desk.click("stopAndQuit");
            QTRY_VERIFY_WITH_TIMEOUT(!desk.window.isVisible(), patience);
        }
        fs::rename(folder / "here", folder / "there");
        Desk desk(folder / "there");
        QVERIFY(desk.text("problems").contains("last open elsewhere") && desk.session().jobs().activeIds().empty());
        desk.click("resumeRun");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("runLog").contains("Resumed at step"), patience);
        QVERIFY(!fs::exists(folder / "here"));
    }
};

QTEST_MAIN(FaultsTest)
#include "faults_test.moc"
