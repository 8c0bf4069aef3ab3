#include "driver/window_driver.h"
#include "support/files.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>

using namespace statelens;
using namespace statelens::testing;

namespace {

/// tests/cli/mock_server.py, which knows the true states of the stories below.
class MockServer {
public:
    MockServer() {
        process_.start("python3", {qEnvironmentVariable("STATELENS_FIXTURES") + "/../cli/mock_server.py"});
        process_.waitForReadyRead(patience);
        address = process_.readLine().trimmed().toStdString();
    }
    ~MockServer() {
        process_.closeWriteChannel();
        process_.waitForFinished();
    }

    std::string address;

private:
    QProcess process_;
};

/// Twenty stories of two steps. The answers always put the ball into the hall, which is right in half of the steps.
std::string tableOf(bool holdsAnswers) {
    std::string table =
        holdsAnswers ? "transcript,step,entity,attribute,value\n" : "transcript,step,text,entity,attribute,value\n";
    for (int day = 0; day < 20; ++day) {
        table += holdsAnswers
                     ? concat("day-", day, ",0,The Ball,place,Hall\nday-", day, ",1,ball,place,hall\n")
                     : concat("day-", day, ",0,On day ", day, " the ball is in the hall.,ball,place,hall\nday-", day,
                              ",1,The ball goes to the loft.,ball,place,loft\n");
    }
    return table;
}

void awaitRuns(WindowDriver& driver, int count) {
    QTRY_COMPARE_WITH_TIMEOUT(std::ranges::count_if(driver.session().catalogue().runs,
                                                    [](const RunEntry& run) { return run.folder.isFinished(); }),
                              count, patience);
}

/// A run that trains nothing opens by itself, a little after it has finished.
void awaitOpening(WindowDriver& driver, const char* id) {
    QTRY_VERIFY_WITH_TIMEOUT(std::ranges::count(driver.session().selection().shownRunIds(), id) == 1, patience);
}

void startPrompting(WindowDriver& driver, const std::string& model, const char* name) {
    emit driver.session().planWanted({.name = name, .settings = defaultSettings("prompt", model)});
}

} // namespace

class AnswersWindowTest : public QObject {
    Q_OBJECT

private slots:
    void twoClicksLeadFromADroppedTableToAPromptedModelsStates() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.drop(folder.write("stories.csv", tableOf(false)));
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("transcripts") > 0, patience);
        driver.click("promptModel");
        driver.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("statesStatus").contains("of 2 states right"), 4 * patience);
        driver.clickTab("answerTabs", 2);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("exactPrompt").endsWith("\nFacts:"), patience);
        QCOMPARE(driver.text("exactPrompt").count("Story: "), 5);
    }

    void fourKindsOfRunStandSideBySideAndAreCompared() {
        const ScratchFolder folder;
        const MockServer server;
        WindowDriver driver(folder / "workspace");
        driver.startSmallRun(folder.write("stories.csv", tableOf(false)), "3");
        awaitRuns(driver, 1);

        startPrompting(driver, folder / "workspace/runs/multitask-1", "prompted");
        driver.click("editPrompt");
        driver.find<QPlainTextEdit>("instructionEditor")->setPlainText("Where is the ball?");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("statePreview").startsWith("Where is the ball?\n\nStory: On day"),
                                 patience);
        driver.click("accept");
        driver.click("startTraining");
        awaitOpening(driver, "runs/prompted");
        QCOMPARE(RunFolder(folder / "workspace/runs/prompted").read().settings.instruction, "Where is the ball?");

        startPrompting(driver, server.address, "served");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("serverNotice").contains("requests"), patience);
        QVERIFY(driver.text("serverNotice").contains(QString::fromStdString(server.address)));
        driver.click("startTraining");
        awaitOpening(driver, "runs/served");

        driver.trigger("Import answers");
        driver.saveAs(folder.write("answers.csv", tableOf(true)));
        awaitOpening(driver, "runs/imported-1");

        driver.goTo(Page::States);
        driver.showRuns({"multitask-1", "prompted", "served", "imported-1"});
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("statesStatus").count("of 2 states right"), 4, patience);
        QVERIFY2(driver.text("statesStatus").contains("C: 2 of 2"), qPrintable(driver.text("statesStatus")));
        QVERIFY(driver.text("statesStatus").contains("D: 1 of 2"));

        driver.goTo(Page::Results, "results", 2);
        driver.choose("runA", "imported-1");
        driver.choose("runB", "served");
        driver.click("compareRuns");
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("pairedMetrics") > 0, patience);
        QCOMPARE(driver.cell("pairedMetrics", 0, 3), "+50.0%");
        QCOMPARE(driver.cell("pairedAttributes", 0, 0), "place");
        driver.openRow("partingExamples", 0);
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("statesStatus").count("of 2 states right"), 2, patience);
    }

    void someoneElsesServedRunWaitsForAgreement() {
        const ScratchFolder folder;
        const MockServer server;
        {
            WindowDriver driver(folder / "theirs");
            driver.drop(folder.write("stories.csv", tableOf(false)));
            QTRY_VERIFY_WITH_TIMEOUT(driver.rows("transcripts") > 0, patience);
            startPrompting(driver, server.address, "served");
            driver.click("startTraining");
            awaitRuns(driver, 1);
        }
        std::filesystem::rename(folder / "theirs", folder / "mine");
        const RunFolder run(folder / "mine/runs/served");
        std::filesystem::remove(run.replies());

        WindowDriver driver(folder / "mine");
        driver.goTo(Page::States);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("statesStatus").contains("not agreed"), patience);
        QVERIFY(!std::filesystem::exists(run.replies()));
        driver.click("reviewServers");
        QVERIFY(driver.text("serverDestination").contains(QString::fromStdString(server.address)));
        driver.tick("agreeToServer");
        driver.click("accept");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("statesStatus").contains("2 of 2 states right"), patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.visible<QWidget>("serverBar").empty(), patience);
    }
};

QTEST_MAIN(AnswersWindowTest)
#include "answers_window_test.moc"
