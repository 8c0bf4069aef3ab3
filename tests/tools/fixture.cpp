// Writes a small workspace with one of each stored file, to keep as the fixture of a format version. The folder's
// path is stored in it, so give a neutral one.

#include "runners/workspace_jobs.h"
#include "support/files.h"

#include <iostream>

int main(int argumentCount, char** arguments) {
    using namespace statelens;
    if (argumentCount != 2) {
        std::cerr << "usage: statelens-fixture FOLDER\n";
        return 2;
    }
    const Workspace workspace(arguments[1]);
    const auto corpus = std::make_shared<Corpus>(Corpus{"generated", generateTranscripts(worldNamed("alchemy"), 3, 1)});
    const CorpusEntry entry = workspace.addCorpus(*corpus, "Alchemy", {});
    workspace.annotations(entry.id).add(
        {Annotation{"mine", corpus->transcripts[0].id, 1, State{{"beaker 1", "contents", "red"}}}});

    const Json small{{"max-steps", 6},           {"batch-size", 2},          {"tiny-width", 16},
                     {"tiny-encoder-layers", 1}, {"tiny-decoder-layers", 1}, {"rounds", 1}};
    const std::string id =
        workspace.planRun({"", entry.id, entry.id, settingsFromJson(small, defaultSettings("multitask", tinyModel))});
    std::stop_source stop;
    try {
        trainingJob(workspace, id, "", "").work({stop.get_token(), [&](const Progress& progress) {
                                                     progress.activity == "Training" && progress.done == 3 &&
                                                         stop.request_stop();
                                                 }});
    } catch (const Cancelled&) {
        workspace.renameRun(id, "Stopped half way");
    }
    const RunEntry run = *workspace.catalogue().run(id);
    surveyJob(run, entry.id, corpus, "").work({});
    evaluationJob(run, entry).work({});

    const auto specFile = workspace.folder() / "study.json";
    writeJsonFile(specFile, {{"methods", Json::array({"latent"})},
                             {"settings", small},
                             {"vary", {{"annotations", Json::array({2})}}},
                             {"keep", "none"}});
    const StudyPlan plan = workspace.studies().add(readStudySpec(specFile), splitStudyData(*corpus, {}, {}));
    workOnStudy(workspace.studies().runner("cpu"), plan, {});
    workspace.writeWindowState({.selection = {entry.id}, .draft = RunPlan{.settings = run.settings}});
}
