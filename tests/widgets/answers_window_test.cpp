#include "desk/desk.h"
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

void awaitRuns(Desk& desk, int count) {
    QTRY_COMPARE_WITH_TIMEOUT(std::ranges::count_if(desk.session().catalogue().runs,
                                                    [](const RunEntry& run) { return run.folder.isFinished(); }),
                              count, patience);
}

void startPrompting(Desk& desk, const std::string& model, const char* name) {
    emit desk.session().planWanted({.name = name, .settings = defaultSettings("prompt", model)});
}

} // namespace

class AnswersWindowTest : public QObject {
    Q_OBJECT

private slots:
    void twoClicksLeadFromADroppedTableToAPromptedModelsStates() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.drop(folder.write("stories.csv", tableOf(false)));
        QTRY_VERIFY_WITH_TIMEOUT(desk.rows("transcripts") > 0, patience);
        desk.click("promptModel");
        desk.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("statesStatus").contains("of 2 states right"), 4 * patience);
        desk.clickTab("answerTabs", 2);
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("exactPrompt").endsWith("\nFacts:"), patience);
        QCOMPARE(desk.text("exactPrompt").count("Story: "), 5);
    }

    void fourKindsOfRunStandSideBySideAndAreCompared() {
        const ScratchFolder folder;
        const MockServer server;
        Desk desk(folder / "workspace");
        desk.startSmallRun(folder.write("stories.csv", tableOf(false)), "3");
        awaitRuns(desk, 1);

        startPrompting(desk, folder / "workspace/runs/multitask-1", "prompted");
        desk.click("editPrompt");
        desk.find<QPlainTextEdit>("instructionEditor")->setPlainText("Where is the ball?");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("statePreview").startsWith("Where is the ball?\n\nStory: On day"), patience);
        desk.click("accept");
        desk.click("startTraining");
        awaitRuns(desk, 2);
        QCOMPARE(RunFolder(folder / "workspace/runs/prompted").read().settings.instruction, "Where is the ball?");

        startPrompting(desk, server.address, "served");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("serverNotice").contains("requests"), patience);
        QVERIFY(desk.text("serverNotice").contains(QString::fromStdString(server.address)));
        desk.click("startTraining");
        awaitRuns(desk, 3);

        desk.trigger("Import answers");
        desk.saveAs(folder.write("answers.csv", tableOf(true)));
        awaitRuns(desk, 4);
        // A run that trains nothing opens by itself.
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::count(desk.session().selection().shownRuns, "runs/imported-1") == 1,
                                 patience);

        desk.goTo(Page::States);
        desk.showRuns({"multitask-1", "prompted", "served", "imported-1"});
        QTRY_COMPARE_WITH_TIMEOUT(desk.text("statesStatus").count("of 2 states right"), 4, patience);
        QVERIFY2(desk.text("statesStatus").contains("C: 2 of 2"), qPrintable(desk.text("statesStatus")));
        QVERIFY(desk.text("statesStatus").contains("D: 1 of 2"));

        desk.goTo(Page::Results, "results", 2);
        desk.choose("runA", "imported-1");
        desk.choose("runB", "served");
        desk.click("compareRuns");
        QTRY_VERIFY_WITH_TIMEOUT(desk.rows("pairedMetrics") > 0, patience);
        QCOMPARE(desk.cell("pairedMetrics", 0, 3), "+50.0%");
        QCOMPARE(desk.cell("pairedAttributes", 0, 0), "place");
        desk.openRow("partingExamples", 0);
        QTRY_COMPARE_WITH_TIMEOUT(desk.text("statesStatus").count("of 2 states right"), 2, patience);
    }

    void someoneElsesServedRunWaitsForAgreement() {
        const ScratchFolder folder;
        const MockServer server;
        {
            Desk desk(folder / "theirs");
            desk.drop(folder.write("stories.csv", tableOf(false)));
            QTRY_VERIFY_WITH_TIMEOUT(desk.rows("transcripts") > 0, patience);
            startPrompting(desk, server.address, "served");
            desk.click("startTraining");
            awaitRuns(desk, 1);
        }
        std::filesystem::rename(folder / "theirs", folder / "mine");
        const RunFolder run(folder / "mine/runs/served");
        std::filesystem::remove(run.replies());

        Desk desk(folder / "mine");
        desk.goTo(Page::States);
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("statesStatus").contains("not agreed"), patience);
        QVERIFY(!std::filesystem::exists(run.replies()));
        desk.click("reviewServers");
        QVERIFY(desk.text("serverDestination").contains(QString::fromStdString(server.address)));
        desk.tick("agreeToServer");
        desk.click("accept");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("statesStatus").contains("2 of 2 states right"), patience);
        QVERIFY(desk.visible<QWidget>("serverBar").empty());
    }
};

QTEST_MAIN(AnswersWindowTest)
#include "answers_window_test.moc"
