// Times what a user of the window waits for, and prints a Markdown table.

#include "driver/window_driver.h"
#include "support/files.h"

#include <iostream>

using namespace statelens;
using namespace statelens::testing;

namespace {

using Times = std::vector<double>; // in milliseconds

double millisecondsOf(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void report(const std::string& what, Times times) {
    std::ranges::sort(times);
    const auto at = [&](double share) {
        return formatFixed(times.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(times.size()))) - 1),
                           1);
    };
    std::cout << concat("| ", what, " | ", times.size(), " | ", at(0.5), " | ", at(0.99), " | ", at(1), " |")
              << std::endl;
}

void runUntil(const std::function<bool()>& isDone) {
    QEventLoop loop;
    QTimer check;
    QObject::connect(&check, &QTimer::timeout, [&] {
        if (isDone()) {
            loop.quit();
        }
    });
    check.start(1);
    loop.exec();
}

/// How late a timer is that is due every 10 ms, while `act` is done at each of its turns.
Times delaysDuring(int seconds, const std::function<void()>& act) {
    constexpr int interval = 10;
    Times delays;
    QElapsedTimer since;
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer, &QTimer::timeout, [&] {
        delays.push_back(std::max(0.0, millisecondsOf(since) - interval));
        since.start();
        act();
    });
    since.start();
    timer.start(interval);
    QEventLoop loop;
    QTimer::singleShot(1000 * seconds, &loop, &QEventLoop::quit);
    loop.exec();
    return delays;
}

/// From starting a process until its window has been drawn with the workspace's runs in it.
Times launches(const std::filesystem::path& workspace) {
    Times times;
    while (times.size() < 5) {
        QProcess process;
        QElapsedTimer timer;
        timer.start();
        process.start(QCoreApplication::applicationFilePath(), {"--open", workspace.c_str()});
        if (!process.waitForReadyRead()) {
            throw Error("the window did not open");
        }
        times.push_back(millisecondsOf(timer));
        process.waitForFinished();
    }
    return times;
}

void openAndTell(const std::filesystem::path& workspace) {
    const ScratchPreferences preferences;
    MainWindow window(workspace);
    window.show();
    emit window.session().pageWanted(Page::Experiments);
    runUntil([&] { return window.session().store().isOpen() && window.windowHandle()->isExposed(); });
    window.repaint();
    std::cout << window.session().catalogue().runs.size() << std::endl;
}

Times scrolling(QScrollBar* bar) {
    return delaysDuring(10, [bar] { bar->setValue((bar->value() + bar->maximum() / 300 + 1) % (bar->maximum() + 1)); });
}

Times scrolling(WindowDriver& driver, const char* view) {
    QScrollBar* bar = driver.find<QAbstractItemView>(view)->verticalScrollBar();
    return scrolling(bar);
}

void timeScrolling(const std::filesystem::path& folder) {
    Corpus corpus{"generated", generateTranscripts(worldNamed("alchemy"), 16'667, 5)};
    Transcript whole{.id = "whole", .domain = "alchemy"};
    for (const Transcript& transcript : corpus.transcripts) {
        whole.steps.insert(whole.steps.end(), transcript.steps.begin(), transcript.steps.end());
    }
    whole.steps.resize(100'000);
    Workspace(folder / "many").addCorpus(corpus, "many", {});
    Workspace(folder / "one").addCorpus({"generated", {whole}}, "one", {});
    for (const bool isOne : {false, true}) {
        WindowDriver driver(folder / (isOne ? "one" : "many"));
        driver.goTo(Page::Transcripts);
        runUntil([&] {
            return driver.rows("transcripts") > 0 &&
                   driver.find<QTableView>("transcriptGrid")->model()->columnCount() > 1;
        });
        report(isOne ? "Delay, scrolling one transcript of 100,000 steps"
                     : "Delay, scrolling 100,000 steps in 16,667 transcripts",
               scrolling(driver, isOne ? "transcriptGrid" : "transcripts"));
    }
}

/// The run reads the transcript meanwhile, so the window is then closed with a model at work.
void timeTimeline(const std::filesystem::path& folder, const std::filesystem::path& run, bool isWide) {
    Transcript whole{.id = "whole", .domain = "alchemy"};
    for (const Transcript& transcript : generateTranscripts(worldNamed("alchemy"), 1667, 5)) {
        whole.steps.insert(whole.steps.end(), transcript.steps.begin(), transcript.steps.end());
    }
    whole.steps.resize(isWide ? 100 : 10'000);
    if (isWide) {
        whole.domain = "generic";
        for (std::size_t step = 0; step < whole.steps.size(); ++step) {
            State state;
            for (std::size_t entity = 0; entity < 200; ++entity) {
                state.push_back({concat("thing ", entity), "place", concat("room ", (step + entity) / 7 % 5)});
            }
            whole.steps[step].states[goldLayer] = asSortedSet(state);
        }
    }
    const Workspace workspace(folder);
    workspace.addCorpus({"generated", {whole}}, "one", {});
    if (!isWide) {
        createFolders(workspace.runFolder("run").path());
        std::filesystem::copy(run, workspace.runFolder("run").path(), std::filesystem::copy_options::recursive);
    }
    auto driver = std::make_unique<WindowDriver>(folder);
    if (isWide) {
        // No small model writes 200 states, so the run is the gold states imported as answers, with some made wrong.
        std::string answers = "transcript,step,entity,attribute,value\n";
        for (std::size_t step = 0; step < whole.steps.size(); ++step) {
            for (const Fact& fact : *whole.steps[step].state(goldLayer)) {
                answers +=
                    concat("whole,", step, ",", fact.entity, ",place,", step % 3 == 0 ? "room 0" : fact.value, "\n");
            }
        }
        writeFileAtomically(folder / "answers.csv", answers);
        driver->session().launcher().importAnswers((folder / "answers.csv").c_str());
    }
    runUntil([&] { return !driver->session().selection().shownRuns().empty(); });
    driver->goTo(Page::States);
    const auto* timeline = driver->find<QAbstractScrollArea>("timeline");
    QScrollBar* bar = isWide ? timeline->verticalScrollBar() : timeline->horizontalScrollBar();
    runUntil([&] { return bar->maximum() > 0; });
    report(isWide ? "Delay, scrolling a timeline of 200 entities"
                  : "Delay, scrolling a timeline of 10,000 steps while it is read",
           scrolling(bar));
    if (!isWide) {
        QElapsedTimer timer;
        timer.start();
        driver->window.close();
        driver.reset();
        report("Closing while that is read", {millisecondsOf(timer)});
    }
}

void timeAnswers(const Workspace& workspace) {
    WindowDriver driver(workspace.folder());
    for (const Page page : {Page::States, Page::Generations}) {
        driver.goTo(page);
        runUntil([&] { return !driver.session().selection().shownRuns().empty(); });
        Times times;
        for (std::size_t index = 1; index <= 100; ++index) {
            QTest::qWait(150);
            QElapsedTimer timer;
            timer.start();
            driver.session().selection().selectExample({index, 1 + index % 4}, "beaker 1");
            runUntil([&] {
                return page == Page::States ? driver.rows("alternatives") == 5
                                            : driver.text("samples").count("log p") == 5;
            });
            times.push_back(millisecondsOf(timer));
        }
        report(page == Page::States ? "A step's states, with 5 alternatives each"
                                    : "A step's 5 samples, judged and scored",
               times);
    }
    driver.goTo(Page::Experiments);
    driver.click("startTraining");
    runUntil(
        [&] { return driver.session().catalogue().runs.size() == 2 && driver.text("runStatus").contains("left"); });
    report("Delay, while tiny trains and its curves are drawn", delaysDuring(20, [] {}));
}

} // namespace

int main(int argumentCount, char** arguments) {
    namespace fs = std::filesystem;
    const QApplication application(argumentCount, arguments);
    if (argumentCount == 3) {
        openAndTell(arguments[2]);
        return 0;
    }
    if (argumentCount != 2) {
        std::cerr << "usage: statelens-window_benchmark RUN, where RUN is a multitask run of tiny on Alchemy\n";
        return 2;
    }
    const ScratchFolder folder;
    std::cout << "| Work | n | Median, ms | 99th percentile | Longest |\n|---|---|---|---|---|\n";
    report("The window is up", launches(folder / "empty"));
    const Workspace small(folder / "small");
    const Workspace large(folder / "large");
    for (const auto& [workspace, runs] : {std::pair(small, 1), {large, 500}}) {
        workspace.addCorpus({"generated", generateTranscripts(worldNamed("alchemy"), 2000, 1)}, "data", {});
        for (int number = 0; number < runs; ++number) {
            const fs::path copy = workspace.runFolder(concat("run-", number)).path();
            createFolders(copy);
            fs::copy(arguments[1], copy, fs::copy_options::recursive);
        }
    }
    report("The window is up and lists 500 runs", launches(large.folder()));
    timeAnswers(small);
    timeScrolling(folder.path());
    timeTimeline(folder / "long", arguments[1], false);
    timeTimeline(folder / "wide", arguments[1], true);
}
