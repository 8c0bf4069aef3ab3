#include "driver/window_driver.h"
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

void chooseHost(WindowDriver& driver, const std::string& form) {
    driver.choose((form + "Place").c_str(), "over SSH");
    driver.type((form + "Host").c_str(), "gpu-box");
    driver.type((form + "Torch").c_str(), qEnvironmentVariable("STATELENS_TEST_TORCH"));
}

void openAlchemy(WindowDriver& driver, const ScratchFolder& folder) {
    driver.drop(folder.write("alchemy.jsonl", toNativeText(generateTranscripts(worldNamed("alchemy"), 30, 1))));
    QTRY_VERIFY_WITH_TIMEOUT(driver.rows("transcripts") > 0, patience);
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
            WindowDriver driver(folder / "workspace");
            openAlchemy(driver, folder);
            driver.goTo(Page::Experiments, "experiments", 1);
            driver.choose("preset", "Baked");
            driver.choose("scale", "A check");
            chooseHost(driver, "study");
            driver.click("studyTestHost");
            QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyHostFindings").endsWith("can run there."), patience);
            QVERIFY(driver.text("studyCommand").contains("--on ssh --host gpu-box"));
            driver.click("startStudy");
            QTRY_VERIFY_WITH_TIMEOUT(host.hasFile("events.jsonl"), patience);
            host.order("cut");
            QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyStatus").startsWith("gpu-box cannot be reached"), patience);
            QVERIFY(!driver.column("stages", 1).contains("failed"));
            driver.window.close();
            QTRY_VERIFY_WITH_TIMEOUT(!driver.window.isVisible(), patience);
        }
        host.order("mend");
        WindowDriver driver(folder / "workspace");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyStatus").startsWith("Finished"), patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.figureGraphs() >= 3, patience);
        QVERIFY(driver.session().selection().usableRuns().empty());
        driver.click("fetchStudy");
        QTRY_VERIFY_WITH_TIMEOUT(driver.session().jobs().activeIds().empty() &&
                                     driver.session().selection().usableRuns().size() > 2,
                                 patience);
        QCOMPARE(driver.text("problems"), "");
    }

    void aRunHasLiveCurvesAndIsStoppedResumedAndInspectedThere() {
        const ScratchFolder folder;
        const Host host;
        WindowDriver driver(folder / "workspace");
        openAlchemy(driver, folder);
        driver.goTo(Page::Experiments, "experiments", 0);
        driver.type("max-steps", "1000000");
        chooseHost(driver, "run");
        driver.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(driver.lossPoints() > 0, patience);
        const int points = driver.lossPoints();
        QTRY_VERIFY_WITH_TIMEOUT(driver.lossPoints() > points, patience);
        QTRY_COMPARE_WITH_TIMEOUT(driver.cell("runs", 0, 1), "running on gpu-box", patience);

        driver.click("stopRun");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QPushButton>("resumeRun")->isEnabled(), patience);
        QTRY_COMPARE_WITH_TIMEOUT(driver.cell("runs", 0, 1), "stopped", patience);
        driver.click("resumeRun");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("runLog").contains("Resumed at step"), patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.session().launcher().resumableJobs().empty() &&
                                     !driver.session().selection().run()->modelSaved,
                                 patience);

        QTRY_VERIFY_WITH_TIMEOUT(!driver.find<QPushButton>("fetchRun")->isHidden(), patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.window.minimumSizeHint().width() <= 1366, patience);
        driver.click("inspectRun");
        QTRY_VERIFY_WITH_TIMEOUT(driver.session().windowState().page == "States" &&
                                     !driver.session().selection().shownRuns().empty(),
                                 patience);
        QCOMPARE(driver.text("problems"), "");
    }
};

QTEST_MAIN(SshWindowTest)
#include "ssh_window_test.moc"
