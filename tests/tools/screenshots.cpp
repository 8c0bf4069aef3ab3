// Works the window through the manual's tour, on a workspace that holds a finished Quick tour, and saves what it shows.

#include "driver/window_driver.h"
#include "widgets/parts/theme.h"

#include <iostream>

using namespace statelens;
using namespace statelens::testing;

namespace {

const QString textOnly = "quick-tour-1: probe, train-examples 20000, seed 1";
const QString withStates = "quick-tour-1: multitask, train-examples 20000, seed 1";

class Photographer : public WindowDriver {
public:
    Photographer(const std::filesystem::path& workspace, std::filesystem::path folder)
        : WindowDriver(workspace), folder_(std::move(folder)) {}

    void shoot(const char* name, const std::function<bool()>& isReady) {
        if (!QTest::qWaitFor(isReady, patience)) {
            throw Error(concat("the window did not get ready for ", name));
        }
        QTest::qWait(800);
        if (!window.grab().save(QString::fromStdString((folder_ / name).string() + ".png"))) {
            throw FileError(folder_, "cannot be written to");
        }
    }

    void showResults() {
        goTo(Page::Results, "results", 0);
        clickTab("studyDetails", 1);
        clickCell("points", 8);
        shoot("results", [&] { return rows("examples") > 0; });
        openRow("seeds", 0);
    }

    void showStates() {
        goTo(Page::States, "statesTabs", 0);
        showRuns({textOnly, withStates});
        clickCell("transcripts", 2);
        click("firstError");
        shoot("states", [&] { return rows("alternatives") == 10; });
        session().selectCell(3, session().selection().entity);
        clickTab("statesTabs", 1);
        click("surveyErrors");
        shoot("errors", [&] { return rows("entityErrors") == 14; });
    }

    void showGenerations() {
        goTo(Page::Generations, "generationsTabs", 0);
        shoot("samples", [&] { return rows("unsampled") > 0; });
        clickTab("generationsTabs", 2);
        auto* editor = find<QPlainTextEdit>("whatIfText");
        editor->appendPlainText(cell("unsampled", 0, 0));
        shoot("what-if", [&] { return !column("whatIfStates", 4).filter("Δ").isEmpty(); });
        clickTab("generationsTabs", 3);
        choose("spliceRun", "B: ");
        clickCell("donors", 0);
        shoot("splice", [&] { return rows("spliced") > 0; });
        clickTab("generationsTabs", 1);
        click("rightIncoherent");
        QTest::qWait(500);
        clickCell("cases", 0);
        shoot("cases", [&] { return rows("cases") > 0; });
    }

    void showTextWorld() {
        trigger("Open the TextWorld sample");
        shoot("transcripts", [&] { return session().transcript() && session().transcript()->domain == "textworld"; });
        session().selectCell(10, "");
        shoot("transcripts", [&] { return rows("transcriptGrid") > 0; });
        goTo(Page::Experiments, "experiments", 1);
        choose("preset", "over annotations");
        shoot("studies", [&] { return rows("plannedStages") > 7; });
        applyTheme(Theme::Dark);
        goTo(Page::Compare);
        choose("column0", "belief");
        choose("column1", "current");
        click("addColumn");
        shoot("compare", [&] { return column("agreement", 0).filter("steps in common").size() == 2; });
    }

private:
    std::filesystem::path folder_;
};

} // namespace

int main(int argumentCount, char** arguments) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argumentCount, arguments);
    if (argumentCount != 3) {
        std::cerr << "usage: statelens-screenshots WORKSPACE FOLDER\n";
        return 2;
    }
    applyTheme(Theme::Light);
    const ScratchFolder scratch;
    std::filesystem::copy(arguments[1], scratch / "tour", std::filesystem::copy_options::recursive);
    std::filesystem::remove(scratch / "tour/window.json");
    Photographer photographer(scratch / "tour", arguments[2]);
    photographer.showResults();
    photographer.showStates();
    photographer.showGenerations();
    photographer.showTextWorld();
}
