#include "driver/window_driver.h"
#include "formats/formats.h"
#include "studies/study_request.h"
#include "support/files.h"
#include "worlds/world.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

/// Twenty transcripts for training and five for dev. Three of the six for testing repeat a training text.
std::filesystem::path leakyCorpus(const ScratchFolder& folder) {
    std::vector<Transcript> transcripts = generateTranscripts(worldNamed("alchemy"), 31, 1);
    for (std::size_t index = 0; index < transcripts.size(); ++index) {
        transcripts[index].split = index < 20 ? "train" : index < 25 ? "dev" : "test";
        if (index >= 28) {
            transcripts[index].steps = transcripts[index - 28].steps;
        }
    }
    return folder.write("leaky.jsonl", toNativeText(transcripts));
}

const char* const leakInWords = "3 of 6 evaluated transcripts are also in the training data";

} // namespace

class WarningsTest : public QObject {
    Q_OBJECT

private slots:
    void aLeakShowsInThePlanTheResultsAndTheReport() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        const auto spec =
            folder.write("spec.json", concat(R"({"methods": ["text"], "metrics": ["perplexity"], "corpus": )",
                                             Json(leakyCorpus(folder).string()),
                                             R"(, "settings": {"max-steps": 2, "tiny-width": 16}})"));
        driver.drop(folder / "leaky.jsonl");
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("transcripts") > 0, patience);
        driver.goTo(Page::Experiments, "experiments", 1);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("planWarnings").contains(leakInWords), patience);

        driver.session().launcher().startStudy(
            [spec](const Task& task) { return resolveStudy({.target = spec}, task); }, {});
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyStatus").startsWith("Finished"), patience);
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("studyWarnings").contains(leakInWords), patience);
        driver.trigger("The report as HTML");
        driver.saveAs(folder / "report.html");
        VERIFY_CONTAINS(readFile(folder / "report.html"), concat("<b>Warning:</b> ", leakInWords));
    }

    void aRunsMetricsAndTheFormSayWhatIsWrong() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.startSmallRun(leakyCorpus(folder), "2");
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("runs") == 1 && driver.cell("runs", 0, 1) == "finished", patience);
        driver.type("train-examples", "5000");
        driver.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("formProblem").contains("only 80 are available"), patience);
        QCOMPARE(driver.rows("runs"), 1);
        driver.goTo(Page::Results, "results", 1);
        driver.click("evaluate");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("metricsWarnings").contains(leakInWords), patience);
    }
};

QTEST_MAIN(WarningsTest)
#include "warnings_test.moc"
