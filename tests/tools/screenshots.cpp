// Works the window on the example, and saves the manual's pictures. With --all it saves every page instead, empty and
// full and in both themes, for looking through after a change.

#include "driver/window_driver.h"
#include "example/example.h"

#include "widgets/pages/pages.h"
#include <iostream>

using namespace statelens;
using namespace statelens::testing;

namespace {

class Photographer : public WindowDriver {
public:
    Photographer(const std::filesystem::path& workspace, std::filesystem::path folder)
        : WindowDriver(workspace), folder_(std::move(folder)) {}

    void shoot(
        const std::string& name, const std::function<bool()>& isReady = [] { return true; }) {
        if (!QTest::qWaitFor(isReady, patience)) {
            throw Error(concat("the window did not get ready for ", name));
        }
        QTest::qWait(700);
        QWidget* dialog = QApplication::activeModalWidget();
        if (!(dialog != nullptr ? dialog : &window)
                 ->grab()
                 .save(QString::fromStdString((folder_ / name).string() + ".png"))) {
            throw FileError(folder_, "cannot be written to");
        }
    }

    void showManualsPictures() {
        goTo(Page::Results, "results", 0);
        shoot("results", [&] { return rows("examples") > 0; });
        click("exportFigure");
        shoot("export");
        QApplication::activeModalWidget()->close();
        click("copyStudy");
        shoot("studies", [&] { return rows("plannedStages") > 0; });
        goTo(Page::Experiments, "experiments", 0);
        type("runFilter", "20000");
        clickCell("runs", 0);
        clickCell("runs", 1, 0, Qt::ControlModifier);
        shoot("runs", [&] { return lossPoints() > 0; });
        showStatesAndSamples();
        showInside();
        showWorld();
        showTextWorld();
    }

    void showEveryPage(const std::string& prefix) {
        for (int page = 0; page < rows("navigation"); ++page) {
            goTo(static_cast<Page>(page));
            QTabWidget* tabs = tabsOf(*window.findChild<QStackedWidget*>()->currentWidget());
            shoot(concat(prefix, "-", page, "-0"));
            for (int index = 1; tabs != nullptr && index < tabs->count(); ++index) {
                tabs->setCurrentIndex(index);
                shoot(concat(prefix, "-", page, "-", index));
            }
            if (tabs != nullptr) {
                tabs->setCurrentIndex(0);
            }
        }
    }

private:
    void showStatesAndSamples() {
        goTo(Page::States, "statesTabs", 0);
        choose("transcriptOrder", "Most errors");
        QTest::qWait(500);
        clickCell("transcripts", 3);
        // The first error is in the opening, where the text has not changed anything yet.
        click("firstError");
        QTest::qWait(500);
        click("nextError");
        shoot("states", [&] { return text("statesStatus").count("states right.") == 2; });
        goTo(Page::Generations, "generationsTabs", 0);
        shoot("samples", [&] { return rows("unsampled") > 0 && rows("rivalTokens") > 0; });
        clickTab("generationsTabs", 2);
        find<QPlainTextEdit>("whatIfText")->appendPlainText(cell("unsampled", 0, 0));
        shoot("what-if", [&] { return !column("whatIfStates", 4).filter("Δ").isEmpty(); });
        clickTab("generationsTabs", 3);
        clickCell("donors", 0);
        shoot("splice", [&] { return rows("spliced") > 0; });
    }

    void showInside() {
        const auto hasFinding = [&] { return !text("findingTitle").isEmpty(); };
        goTo(Page::States, "statesTabs", 0);
        click("lookInside");
        shoot("patching", hasFinding);
        clickTab("insideTabs", 1);
        click("probesStart");
        shoot("probes", hasFinding);
    }

    void showWorld() {
        trigger("Open the blocks world");
        shoot("world", [&] { return !text("sampleSentences").isEmpty(); });
        type("triedSentence", "put the green block on the red block");
        shoot("world", [&] { return text("triedVerdict").contains("incoherent"); });
        QApplication::activeModalWidget()->close();
    }

    void showTextWorld() {
        goTo(Page::Transcripts);
        choose("corpora", "textworld");
        shoot("transcripts", [&] {
            return session().selection().transcript() && session().selection().transcript()->domain == "textworld";
        });
        session().selection().selectCell(6, "");
        shoot("transcripts");
        trigger("Dark");
        goTo(Page::Compare);
        choose("column1", "belief");
        click("nextDisagreement");
        shoot("compare", [&] { return rows("agreement") > 1; });
    }

    std::filesystem::path folder_;
};

} // namespace

int main(int argumentCount, char** arguments) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argumentCount, arguments);
    const QStringList given = QApplication::arguments();
    if (given.size() < 2) {
        std::cerr << "usage: statelens-screenshots FOLDER [--all]\n";
        return 2;
    }
    const ScratchFolder scratch;
    unpackExample(Workspace(scratch / "example"), {});
    if (!given.contains("--all")) {
        Photographer(scratch / "example", arguments[1]).showManualsPictures();
        return 0;
    }
    for (const char* workspace : {"empty", "example"}) {
        Photographer photographer(scratch / workspace, arguments[1]);
        for (const char* theme : {"Light", "Dark"}) {
            photographer.trigger(theme);
            photographer.showEveryPage(concat(workspace, "-", theme));
            if (!photographer.session().selection().corpusId().empty()) {
                photographer.goTo(Page::Transcripts);
                photographer.choose("corpora", "textworld");
            }
        }
    }
}
