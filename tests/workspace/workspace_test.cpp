#include "formats/formats.h"
#include "helpers/test_support.h"
#include "workspace/workspace.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

const std::string twoSteps = "{\"steps\": [{\"text\": \"A key.\"}, {\"text\": \"Take it.\"}]}";

RunPlan planOn(const CorpusEntry& corpus, const std::string& name) {
    RunPlan plan{name, corpus.id, corpus.id, defaultSettings("text", tinyModel)};
    plan.settings.maxSteps = 2;
    return plan;
}

} // namespace

class WorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void anImportIsACopyAndIsKeptOnce() {
        const ScratchFolder folder;
        const Workspace workspace(folder / "workspace");
        const auto source = folder.write("story.jsonl", twoSteps);
        const CorpusEntry entry = workspace.importCorpus(source, {});
        QCOMPARE(workspace.importCorpus(source, {}).id, entry.id);
        VERIFY_CONTAINS(errorOf([&] { workspace.importCorpus(folder.write("bad", twoSteps + "\n{"), {}); }), "line 2");
        std::filesystem::remove(source);
        QCOMPARE(workspace.catalogue().corpora.size(), 1);
        QCOMPARE(readCorpus(entry.file).transcripts.at(0).steps.size(), 2);
    }

    void aPlannedRunSurvivesAMoveAndGuardsItsData() {
        const ScratchFolder folder;
        const Workspace before(folder / "before");
        const CorpusEntry corpus = before.importCorpus(folder.write("story", twoSteps), {});
        const std::string id = before.planRun(planOn(corpus, ""));
        std::filesystem::rename(folder / "before", folder / "after");
        const Workspace after(folder / "after");
        VERIFY_CONTAINS(errorOf([&] { after.removeCorpus(corpus.id); }), "unfinished run text-1");
        const auto stamp = after.changeStamp();
        train(after.trainingRequest(id), {}, {});
        QVERIFY(after.changeStamp() != stamp);
        QVERIFY(after.catalogue().run(id)->hasStatus(RunStatus::Finished));
        after.removeCorpus(corpus.id);
        after.removeRun(id);
        QVERIFY(after.catalogue().runs.empty() && after.catalogue().corpora.empty());
    }

    void runNamesStayInsideTheWorkspace() {
        const ScratchFolder folder;
        const Workspace workspace(folder / "workspace");
        const CorpusEntry corpus = workspace.importCorpus(folder.write("story", twoSteps), {});
        workspace.planRun(planOn(corpus, "taken"));
        VERIFY_CONTAINS(errorOf([&] { workspace.planRun(planOn(corpus, "taken")); }), "already");
        VERIFY_CONTAINS(errorOf([&] { workspace.planRun(planOn(corpus, "../out")); }), "slash");
    }

    void aDamagedEntryHidesNoOther() {
        const ScratchFolder folder;
        const Workspace workspace(folder.path());
        workspace.planRun(planOn(workspace.importCorpus(folder.write("story", twoSteps), {}), "good"));
        folder.write("runs/bad/run.json", "{\"version\": 1}");
        const Catalogue catalogue = workspace.catalogue();
        QCOMPARE(catalogue.runs.size(), 1);
        VERIFY_CONTAINS(catalogue.problems.at(0), "bad/run.json");
    }
};

QTEST_GUILESS_MAIN(WorkspaceTest)
#include "workspace_test.moc"
