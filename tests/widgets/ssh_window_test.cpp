#include "desk/desk.h"
#include "support/files.h"
#include "worlds/world.h"

#include <QProcess>

using namespace statelens;
using namespace statelens::testing;

namespace {

/// tests/ssh/server, with its ssh first on the PATH.
class Host {
public:
    Host() {
        server_.start(qEnvironmentVariable("STATELENS_FIXTURES") + "/../ssh/server", QStringList());
        folder_ = answer().toStdString();
        qputenv("PATH", (folder_ / "bin:").c_str() + path_);
    }
    ~Host() {
        qputenv("PATH", path_);
        server_.closeWriteChannel();
        server_.waitForFinished();
    }
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

    void order(const QByteArray& what) {
        server_.write(what + '\n');
        QCOMPARE(answer(), what);
    }

    bool hasFile(const std::string& name) const {
        return std::ranges::any_of(std::filesystem::recursive_directory_iterator(folder_ / "home"),
                                   [&](const auto& entry) { return entry.path().filename() == name; });
    }

private:
    QByteArray answer() {
        server_.waitForReadyRead();
        return server_.readLine().trimmed();
    }

    QByteArray path_ = qgetenv("PATH");
    QProcess server_;
    std::filesystem::path folder_;
};

void chooseHost(Desk& desk, const std::string& form) {
    desk.choose((form + "Place").c_str(), "over SSH");
    desk.type((form + "Host").c_str(), "gpu-box");
    desk.type((form + "Torch").c_str(), qEnvironmentVariable("STATELENS_TEST_TORCH"));
}

void openAlchemy(Desk& desk, const ScratchFolder& folder) {
    desk.drop(folder.write("alchemy.jsonl", toNativeText(generateTranscripts(worldNamed("alchemy"), 30, 1))));
    QTRY_VERIFY_WITH_TIMEOUT(desk.rows("transcripts") > 0, patience);
}

} // namespace

class SshWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        if (!std::filesystem::exists("/usr/sbin/sshd")) {
            QSKIP("openssh-server is not installed");
        }
    }

    void aStudyOutlivesACutConnectionAndAClosedWindow() {
        const ScratchFolder folder;
        Host host;
        {
            Desk desk(folder / "workspace");
            openAlchemy(desk, folder);
            desk.goTo(Page::Experiments, "experiments", 1);
            desk.choose("preset", "Baked");
            desk.choose("scale", "A check");
            chooseHost(desk, "study");
            desk.click("studyTestHost");
            QTRY_VERIFY_WITH_TIMEOUT(desk.text("studyHostFindings").endsWith("can run there."), patience);
            QVERIFY(desk.text("studyCommand").contains("--on ssh --host gpu-box"));
            desk.click("startStudy");
            QTRY_VERIFY_WITH_TIMEOUT(host.hasFile("events.jsonl"), patience);
            host.order("cut");
            QTRY_VERIFY_WITH_TIMEOUT(desk.text("studyStatus").startsWith("gpu-box cannot be reached"), patience);
            QVERIFY(!desk.column("stages", 1).contains("failed"));
            desk.window.close();
            QTRY_VERIFY_WITH_TIMEOUT(!desk.window.isVisible(), patience);
        }
        host.order("mend");
        Desk desk(folder / "workspace");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("studyStatus").startsWith("Finished"), patience);
        QVERIFY(desk.visible<QCustomPlot>("figurePlot").at(0)->graphCount() >= 3);
        QVERIFY(desk.session().usableRuns().empty());
        desk.click("fetchStudy");
        QTRY_VERIFY_WITH_TIMEOUT(desk.session().jobs().activeIds().empty() && desk.session().usableRuns().size() > 2,
                                 patience);
        QCOMPARE(desk.text("problems"), "");
    }

    void aRunHasLiveCurvesAndIsStoppedResumedAndInspectedThere() {
        const ScratchFolder folder;
        const Host host;
        Desk desk(folder / "workspace");
        openAlchemy(desk, folder);
        desk.goTo(Page::Experiments, "experiments", 0);
        desk.type("max-steps", "1000000");
        chooseHost(desk, "run");
        desk.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(desk.lossPoints() > 0, patience);
        const int points = desk.lossPoints();
        QTRY_VERIFY_WITH_TIMEOUT(desk.lossPoints() > points, patience);
        QCOMPARE(desk.cell("runs", 0, 1), "running on gpu-box");

        desk.click("stopRun");
        QTRY_VERIFY_WITH_TIMEOUT(desk.find<QPushButton>("resumeRun")->isEnabled(), patience);
        QCOMPARE(desk.cell("runs", 0, 1), "stopped");
        desk.click("resumeRun");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("runLog").contains("Resumed at step"), patience);
        QVERIFY(desk.session().resumableJobs().empty() && !desk.session().run()->modelSaved);

        QTRY_VERIFY_WITH_TIMEOUT(!desk.find<QPushButton>("fetchRun")->isHidden(), patience);
        QTRY_VERIFY(desk.window.minimumSizeHint().width() <= 1366);
        desk.click("inspectRun");
        QTRY_VERIFY_WITH_TIMEOUT(desk.session().windowState().page == "States" && !desk.session().shownRuns().empty(),
                                 patience);
        QCOMPARE(desk.text("problems"), "");
    }
};

QTEST_MAIN(SshWindowTest)
#include "ssh_window_test.moc"
