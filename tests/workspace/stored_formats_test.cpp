#include "analysis/survey.h"
#include "evaluation/evaluate.h"
#include "evaluation/evaluation_file.h"
#include "helpers/test_support.h"
#include "support/files.h"
#include "training/run_history.h"
#include "workspace/workspace.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

using namespace statelens;
using namespace statelens::testing;
namespace fs = std::filesystem;

namespace {

/// A copy of the workspace that format version 1 wrote.
class FirstVersion : public ScratchFolder {
public:
    FirstVersion() {
        fs::copy(qgetenv("STATELENS_FIXTURES").toStdString() + "/workspace-1", path(), fs::copy_options::recursive);
    }

    Workspace workspace{path()};
};

/// Reads each kind of file that a workspace holds, and gives what it complained of.
std::vector<std::string> readAll(const Workspace& workspace) {
    const Catalogue catalogue = workspace.catalogue();
    std::vector<std::string> problems = catalogue.problems;
    const auto attempt = [&](const std::function<void()>& read) {
        if (std::string message = errorOf(read); message != "(no error)") {
            problems.push_back(std::move(message));
        }
    };
    attempt([&] { workspace.readWindowState(); });
    for (const auto& entry : fs::recursive_directory_iterator(workspace.folder())) {
        const std::string folder = entry.path().parent_path().filename();
        attempt([&] {
            const auto corpus = [&] { return readCorpus(catalogue.corpora.at(0).file); };
            const std::string name = entry.path().filename();
            if (folder == "rounds") {
                readRound(entry);
            } else if (folder == "evaluations") {
                readEvaluation(entry);
            } else if (folder == "surveys") {
                readSurvey(entry, corpus(), goldLayer);
            } else if (folder == "annotations") {
                AnnotationLog(entry).read(corpus());
            } else if (name == "events.jsonl") {
                RunHistory(entry).update();
            } else if (name == "scorer") {
                RunFolder(entry).read();
            }
        });
    }
    return problems;
}

} // namespace

class StoredFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void theFirstVersionOpensWhole() {
        const FirstVersion old;
        QCOMPARE(join(readAll(old.workspace), "\n"), "");
        const Catalogue catalogue = old.workspace.catalogue();
        const CorpusEntry& entry = catalogue.corpora.at(0);
        const Corpus corpus = readCorpus(entry.file);
        QCOMPARE(old.workspace.annotations(entry.id).read(corpus).layers.at("mine").size(), 1);
        QVERIFY(catalogue.studies.at(0).report.isFinished() &&
                !catalogue.studies[0].report.figures.at(0).series.at(0).points.empty());
        QCOMPARE(old.workspace.readWindowState().selection.corpus, entry.id);

        const RunEntry& run = *catalogue.run("runs/multitask-1");
        QCOMPARE(run.name, "Stopped half way");
        const Survey stored = readSurvey(Workspace::surveyFile(run, entry.id, ""), corpus, goldLayer);
        QVERIFY(stored.predictions() ==
                surveyRun(*openPredictor(run.folder, {"cpu"}, {}), corpus, "", {}).predictions());
        std::string notices;
        const RunRecord resumed = train(old.workspace.trainingRequest(run.id), {},
                                        {.onNotice = [&](const std::string& notice) { notices += notice; }});
        VERIFY_CONTAINS(notices, concat("Resumed at step ", run.record->steps));
        QVERIFY(resumed.status == RunStatus::Finished);
    }

    void aStudyOfTheFirstVersionKeepsItsStages() {
        const FirstVersion old;
        const StudyShelf shelf = old.workspace.studies();
        const StudyPlan stored = shelf.read("study");
        const StudyPlan anew = shelf.plan(readStudySpec(old / "study.json"), shelf.readData(stored));
        QCOMPARE(anew.stages.back().key, stored.stages.back().key);
    }

    void aNewerVersionOfAnyFileIsRefusedAndKept() {
        const FirstVersion old;
        std::size_t files = 0;
        for (const auto& entry : fs::recursive_directory_iterator(old.path())) {
            const std::string text =
                entry.is_regular_file() && entry.path().extension() != ".safetensors" ? readFile(entry) : "";
            const std::string newer =
                replaced(replaced(text, "\"version\":1", "\"version\":3"), "\"version\": 1", "\"version\": 3");
            if (newer == text || entry.path().filename() == "corpus.json") {
                continue;
            }
            writeFileAtomically(entry, newer);
            VERIFY_CONTAINS(join(readAll(old.workspace), "\n"), entry.path().string() + ": has format version 3");
            writeFileAtomically(entry, text);
            ++files;
        }
        QVERIFY(files >= 15);

        const CorpusEntry entry = old.workspace.catalogue().corpora.at(0);
        const Corpus corpus = readCorpus(entry.file);
        const StudyData data = old.workspace.studies().readData(old.workspace.studies().read("study"));
        for (const auto& [file, write] : std::map<fs::path, std::function<void()>>{
                 {old / "window.json", [&] { old.workspace.writeWindowState({}); }},
                 {old / "studies/study/study.json",
                  [&] { old.workspace.studies().add(readStudySpec(old / "study.json"), data); }},
                 {entry.file.parent_path() / "corpus.json",
                  [&] { old.workspace.addCorpus(corpus, entry.name, {}); }}}) {
            writeFileAtomically(file, R"({"version": 3})");
            VERIFY_CONTAINS(errorOf(write), "newer release");
            QCOMPARE(readFile(file), R"({"version": 3})");
        }
    }

    void aKilledAnnotatorLosesNothingThatWasSaved() {
        const ScratchFolder folder;
        const Corpus corpus{.transcripts = {{.id = "é", .steps = std::vector<Step>(100'000)}}};
        const AnnotationLog log(folder / "log");
        Random random(1);
        std::size_t saved = 0;
        for (int kills = 0; kills < 25; ++kills) {
            std::array<int, 2> acknowledgements{};
            QVERIFY(pipe(acknowledgements.data()) == 0);
            const pid_t child = fork();
            for (std::size_t step = saved; child == 0; ++step) {
                log.add({Annotation{"mine", "é", step, State(200, {"key", "place", concat(step)})}});
                if (write(acknowledgements[1], "!", 1) != 1) {
                    _exit(1);
                }
            }
            close(acknowledgements[1]);
            char mark = 0;
            saved += read(acknowledgements[0], &mark, 1);
            std::this_thread::sleep_for(std::chrono::microseconds(random.below(3000)));
            kill(child, SIGKILL);
            waitpid(child, nullptr, 0);
            while (read(acknowledgements[0], &mark, 1) == 1) {
                ++saved;
            }
            close(acknowledgements[0]);
        }
        const LayerStates layer = log.read(corpus).layers.at("mine");
        QVERIFY(saved >= 25);
        for (std::size_t step = 0; step < saved; ++step) {
            QVERIFY(*layer.at({0, step}) == State(200, {"key", "place", concat(step)}));
        }
    }
};

QTEST_GUILESS_MAIN(StoredFormatsTest)
#include "stored_formats_test.moc"
