// From a wrong beaker of the example to each tool of Inside, by clicks.

#include "driver/window_driver.h"
#include "example/example.h"
#include "support/files.h"
#include "widgets/inside/map_view.h"

using namespace statelens;
using namespace statelens::testing;

class InsideWindowTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    std::filesystem::path example_ = folder_ / "example";

private slots:
    void initTestCase() { unpackExample(Workspace(example_), {}); }

    void theExampleHasFindingsAtOnce() {
        {
            WindowDriver driver(example_);
            driver.goTo(Page::Inside, "insideTabs", 1);
            QTRY_VERIFY_WITH_TIMEOUT(driver.text("findingTitle").startsWith("Linear probes"), patience);
            driver.clickTab("insideTabs", 0);
        }
        // The other tests are about computing them.
        for (const RunEntry& run : Workspace(example_).catalogue().runs) {
            removeAll(run.folder.findings());
        }
    }

    void aWrongBeakerLeadsToEveryTool() {
        WindowDriver driver(example_);
        const SelectionModel& selection = driver.session().selection();
        driver.goTo(Page::States);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("statesStatus").contains("states right."), patience);
        driver.click("nextError");
        QTRY_VERIFY_WITH_TIMEOUT(!selection.entity().empty(), patience);
        const QString beaker = QString::fromStdString(concat(selection.entity(), " at step ", selection.step()));
        driver.click("lookInside");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("findingTitle").startsWith("Patching the residual stream for " + beaker),
                                 patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("pairs") > 1, patience);
        driver.clickCell("pairs", 1);
        const QString otherWord = driver.cell("pairs", 1, 1).section(" → ", 1);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("findingTitle").contains("for “" + otherWord + "”"), patience);
        QVERIFY(driver.find<QTextEdit>("pairTexts")->toPlainText().section("Corrupted", 1).contains(otherWord));
        driver.choose("patchingSite", "heads");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("findingTitle").startsWith("Patching single heads"), patience);
        driver.press(driver.visible<MapView>("map").front(), Qt::Key_Down);
        QVERIFY(driver.text("mapCell").startsWith("head 0 · layer E0: effect "));

        driver.clickTab("insideTabs", 1);
        driver.click("probesStart");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("findingTitle").startsWith("Linear probes"), patience);
        driver.clickTab("insideTabs", 2);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("findingTitle").startsWith("The lens on " + beaker), patience);
        // The cell is wrong, so the true state is not the first after the last layer.
        QVERIFY(driver.column("lensDetails", 3).back().toInt() > 1);
        driver.clickTab("insideTabs", 3);
        driver.click("steeringStart");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("findingTitle").startsWith("Steering " + beaker), patience);
        QVERIFY(driver.column("steeringDetails", 1).contains("both"));
    }

    void aSweepCanBeStoppedIsKeptAndExports() {
        {
            WindowDriver driver(example_);
            driver.goTo(Page::Inside, "insideTabs", 0);
            QTRY_VERIFY_WITH_TIMEOUT(driver.session().selection().transcript(), patience);
            driver.choose("patchingScope", "whole split");
            driver.click("patchingStart");
            driver.click("patchingStop");
            QCOMPARE(driver.text("findingSummary"), "It was stopped.");
            driver.click("patchingStart");
            QTRY_VERIFY_WITH_TIMEOUT(driver.text("findingTitle").endsWith("over 100 minimal pairs"), patience);
        }
        WindowDriver driver(example_);
        driver.goTo(Page::Inside, "insideTabs", 2);
        driver.choose("keptFindings", "100 minimal pairs");
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("patchingDetails"), 100, patience);
        driver.click("exportMap");
        driver.click("accept");
        driver.saveAs(folder_ / "map.pdf");
        QVERIFY(readFile(folder_ / "map.pdf").starts_with("%PDF") &&
                !contains(readFile(folder_ / "map.pdf"), "/Subtype /Image"));
        driver.click("exportMapTable");
        driver.saveAs(folder_ / "map.csv");
        VERIFY_CONTAINS(readFile(folder_ / "map.csv"), "the changed word,changed,E0,1.0000");
    }

    void aTypedPairIsPatchedOrRefused() {
        WindowDriver driver(example_);
        driver.goTo(Page::Inside, "insideTabs", 0);
        for (const QString corrupted : {"the first beaker has 2 red and more", "the first beaker has 2 red"}) {
            driver.click("typePair");
            driver.visible<QPlainTextEdit>("cleanText").front()->setPlainText("the first beaker has 2 green");
            driver.visible<QPlainTextEdit>("corruptedText").front()->setPlainText(corrupted);
            driver.visible<QLineEdit>("pairAnswer").front()->setText("drain green");
            driver.visible<QLineEdit>("pairFoil").front()->setText("drain red");
            driver.click("accept");
            QTRY_VERIFY_WITH_TIMEOUT(
                driver.text("findingSummary").contains(corrupted.endsWith("red") ? "“drain green”" : "equal lengths"),
                patience);
        }
    }
};

QTEST_MAIN(InsideWindowTest)
#include "inside_window_test.moc"
