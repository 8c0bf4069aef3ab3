#include "driver/window_driver.h"

#include "support/files.h"
#include "widgets/session/own_layers.h"

using namespace statelens;
using namespace statelens::testing;
namespace fs = std::filesystem;

namespace {

fs::path writeData(const ScratchFolder& folder, std::size_t count = 20) {
    return folder.write("data", toNativeText(generateTranscripts(worldNamed("alchemy"), count, 1)));
}

void acceptGoldAt(WindowDriver& driver, std::size_t step) {
    driver.goTo(Page::Compare);
    QTRY_VERIFY_WITH_TIMEOUT(driver.rows("facts") == 7 && driver.areComparedColumnsReady(), patience);
    driver.session().selection().selectCell(step, "");
    QTRY_VERIFY_WITH_TIMEOUT(driver.find<QComboBox>("ownLayer")->isEnabled(), patience);
    if (driver.find<QComboBox>("ownLayerBase")->isEnabled()) {
        driver.choose("ownLayerBase", "nothing");
    }
    driver.click("acceptState");
}

std::size_t ownStates(WindowDriver& driver) {
    const auto& layers = driver.session().ownLayers().layers();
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
        WindowDriver first(folder / "workspace");
        first.startSmallRun(writeData(folder), "1000000");
        QTRY_VERIFY_WITH_TIMEOUT(
            first.lossPoints() > 0 && !first.session().workspace().readWindowState().activeJobs.empty(), patience);
        WindowDriver second(folder / "workspace");
        second.goTo(Page::Experiments);
        QTRY_COMPARE_WITH_TIMEOUT(second.cell("runs", 0, 1), "running", patience);
        QVERIFY(second.session().jobs().activeIds().empty() && !second.find<QPushButton>("removeRun")->isEnabled());
        first.click("stopRun");
        acceptGoldAt(first, 1);
        acceptGoldAt(second, 2);
        QTRY_VERIFY_WITH_TIMEOUT(ownStates(first) == 2 && ownStates(second) == 2, patience);
        QCOMPARE(first.text("problems") + second.text("problems"), "");
    }

    void aFullOrReadOnlyDiskIsToldAndLosesNothingSaved() {
        const ScratchFolder folder;
        {
            WindowDriver driver(folder / "workspace");
            driver.drop(writeData(folder));
            QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 20, patience);
            acceptGoldAt(driver, 1);
            QTRY_VERIFY_WITH_TIMEOUT(fs::exists(folder / "workspace/annotations") &&
                                         driver.session()
                                                 .workspace()
                                                 .annotations(driver.session().selection().corpusId())
                                                 .read(*driver.session().selection().corpus())
                                                 .layers.size() == 1,
                                     patience);
            qputenv("FAILING_ROOM", "50");
            qputenv("FAILING_FOLDER", (folder / "workspace/annotations").c_str());
            acceptGoldAt(driver, 2);
            QTRY_VERIFY_WITH_TIMEOUT(driver.text("problems").contains("step 2, was not saved") &&
                                         driver.text("problems").contains("No space left"),
                                     patience);
            cleanup();
            acceptGoldAt(driver, 3);
        }
        qputenv("FAILING_FOLDER", (folder / "workspace").c_str());
        WindowDriver driver(folder / "workspace");
        QTRY_COMPARE_WITH_TIMEOUT(ownStates(driver), 2, patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("problems").contains("nothing can be saved"), patience);
        driver.goTo(Page::Experiments);
        driver.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("problems").contains("plans: cannot create the folder: Read-only"),
                                 patience);
    }

    void aChangedSourceIsToldAndTheCopyStays() {
        const ScratchFolder folder;
        Workspace(folder / "workspace").importCorpus(writeData(folder), {});
        writeData(folder, 5);
        WindowDriver driver(folder / "workspace");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("corpusSummary").contains("has changed since"), patience);
        QCOMPARE(driver.session().selection().corpus()->transcripts.size(), 20);
    }

    void aMovedWorkspaceStartsNothingUnaskedAndResumes() {
        const ScratchFolder folder;
        {
            WindowDriver driver(folder / "here");
            driver.startSmallRun(writeData(folder), "3");
            QTRY_COMPARE_WITH_TIMEOUT(driver.text("runStatus"), "Trained for all 3 steps.", patience);
            driver.choose("model", "Run multitask-1");
            driver.type("max-steps", "1000000");
            driver.click("startTraining");
            QTRY_VERIFY_WITH_TIMEOUT(driver.text("runStatus").contains("left"), patience);
            driver.window.close();
            driver.click("stopAndQuit");
            QTRY_VERIFY_WITH_TIMEOUT(!driver.window.isVisible(), patience);
        }
        fs::rename(folder / "here", folder / "there");
        WindowDriver driver(folder / "there");
        QVERIFY(driver.text("problems").contains("last open elsewhere") && driver.session().jobs().activeIds().empty());
        driver.click("resumeRun");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("runLog").contains("Resumed at step"), patience);
        QVERIFY(!fs::exists(folder / "here"));
    }
};

QTEST_MAIN(FaultsTest)
#include "faults_test.moc"
