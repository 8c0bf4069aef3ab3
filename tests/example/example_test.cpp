#include "analysis/survey.h"
#include "answers/trained/trained_predictor.h"
#include "example/example.h"
#include "helpers/test_support.h"
#include "support/files.h"

#include <set>

using namespace statelens;
using namespace statelens::testing;
namespace fs = std::filesystem;

namespace {

/// Another processor rounds differently, which now and then tips a close choice.
constexpr double leastAgreement = 0.97;

struct Tally {
    double equal = 0;
    double all = 0;

    void add(bool isEqual) {
        equal += isEqual ? 1 : 0;
        all += 1;
    }
    bool holds() const { return equal >= leastAgreement * all; }
};

} // namespace

class ExampleTest : public QObject {
    Q_OBJECT

private slots:
    void itHoldsFinishedStudiesOfThreeWorlds() {
        QVERIFY(std::filesystem::file_size(qgetenv("STATELENS_FIXTURES").toStdString() +
                                           "/../../datasets/example.tar.xz") <= 15'000'000);
        const ScratchFolder folder;
        const Workspace workspace(folder / "my example");
        unpackExample(workspace);
        const Catalogue catalogue = workspace.catalogue();
        QCOMPARE(join(catalogue.problems, "\n"), "");
        std::set<std::string> domains;
        for (const StudyEntry& study : catalogue.studies) {
            QVERIFY(study.report.isFinished() && !study.report.figures.empty() && !study.report.canBeRefreshed);
            QVERIFY(std::ranges::any_of(study.report.plan.cells, [](const Cell& one) { return !one.control.empty(); }));
            domains.insert(catalogue.run(workspace.stageRunId(study.report.plan.stages.at(0).key))->record->domain);
        }
        QCOMPARE(join(std::vector(domains.begin(), domains.end()), " "), "alchemy blocks textworld");
    }

    void itsStoredPredictionsAreWhatItsModelsGive() {
        const ScratchFolder folder;
        const Workspace workspace(folder / "example");
        unpackExample(workspace);
        const Catalogue catalogue = workspace.catalogue();
        std::set<std::string> domainsWithBoth;
        for (const RunEntry& run : catalogue.runs) {
            if (!run.canAnswer()) {
                continue;
            }
            const std::string corpusId = Workspace::testCorpusId(catalogue.study(run.study)->report.plan);
            Corpus corpus = readCorpus(catalogue.corpus(corpusId)->file);
            const Survey stored = readSurvey(Workspace::surveyFile(run, corpusId, ""), corpus, run.settings.layer);
            QCOMPARE(stored.contexts.size(), examplesOf(corpus, worldOf(corpus)).size());

            // The start of the data gives the same answers as the whole, and sooner.
            corpus.transcripts.resize(run.record->domain == "textworld" ? 6 : 40);
            const TrainedPredictor predictor(run.folder, chooseCompute("cpu", "fp32", run.folder.model(), {}));
            Tally states;
            Tally samples;
            for (const SurveyedContext& now : surveyRun(predictor, corpus, "", {}).contexts) {
                const SurveyedContext& then = *stored.find(now.example);
                QCOMPARE(then.samples.size(), now.samples.size());
                for (std::size_t index = 0; index < now.samples.size(); ++index) {
                    samples.add(now.samples[index].text == then.samples[index].text &&
                                now.samples[index].verdict == then.samples[index].verdict);
                }
                if (now.state) {
                    states.add(then.state && then.state->facts == now.state->facts &&
                               std::abs(then.state->probability.value() - now.state->probability.value()) < 1e-3);
                }
            }
            QVERIFY2(states.holds() && samples.holds(), run.name.c_str());
            if (states.all > 0 && samples.all > 0) {
                domainsWithBoth.insert(run.record->domain);
            }
        }
        QCOMPARE(domainsWithBoth.size(), 3);
    }

    void theUsersFilesAreLeftAlone() {
        const ScratchFolder folder;
        const Workspace workspace(folder / "example");
        unpackExample(workspace);
        const std::string name = workspace.studies().names().at(0);
        workspace.removeStudy(name);
        unpackExample(workspace);
        QVERIFY(workspace.catalogue().study(name) == nullptr);

        folder.write("notes.txt", "mine");
        VERIFY_CONTAINS(errorOf([&] { unpackExample(Workspace(folder.path())); }), "needs a new or empty folder");
        QCOMPARE(std::distance(fs::directory_iterator(folder.path()), {}), 2);
    }
};

QTEST_GUILESS_MAIN(ExampleTest)
#include "example_test.moc"
