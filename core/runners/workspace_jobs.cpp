#include "runners/workspace_jobs.h"

#include "analysis/survey.h"
#include "corpus/splits.h"
#include "evaluation/evaluate.h"
#include "formats/formats.h"
#include "runners/slurm.h"
#include "workspace/model_hub.h"

namespace statelens {

Job trainingJob(const Workspace& workspace, const std::string& runId, const std::string& title, std::string lane) {
    return {runId, title, std::move(lane),
            [workspace, runId](const Task& task) { train(workspace.trainingRequest(runId), locateWholeModel, task); },
            true};
}

std::vector<Job> studyJobs(const Workspace& workspace, const std::string& name,
                           const std::vector<std::string>& devices) {
    std::vector<Job> jobs;
    for (const std::string& device : devices) {
        const auto work = [shelf = workspace.studies(), name, device](const Task& task) {
            workOnStudy(shelf.runner(device), shelf.read(name), task);
        };
        jobs.push_back({StudyShelf::idOf(name) + (jobs.empty() ? "" : helperMark + device), name, device, work, true});
    }
    return jobs;
}

Catalogue liveCatalogue(const Workspace& workspace) {
    Catalogue catalogue = workspace.catalogue();
    for (StudyEntry& study : catalogue.studies) {
        try {
            if (hasSlurmJobs(workspace, study.report.plan.name)) {
                study.report.stages = statusesWithSlurm(workspace, study.report.plan);
                study.isOnSlurm = hasSlurmJobs(workspace, study.report.plan.name);
            }
        } catch (const Error& failure) {
            catalogue.problems.emplace_back(failure.what());
        }
    }
    return catalogue;
}

Job evaluationJob(const RunEntry& run, const CorpusEntry& corpus) {
    return {evaluationJobId(run.id, corpus.id), "Evaluating " + run.name, "evaluation",
            [folder = run.folder, corpus](const Task& task) {
                const Predictor predictor(folder, chooseCompute("auto", "fp32", folder.model(), task));
                const RunRecord& record = predictor.record();
                Corpus data = readCorpus(corpus.file, task);
                const bool wasHeldOut =
                    corpus.file == record.train.path && corpus.file == record.dev.path && splitSizes(data).size() == 1;
                data = selectEvaluationSplit(std::move(data), wasHeldOut ? heldOutSplit : "", record, task);
                writeEvaluation(Workspace::evaluationFile(folder, predictor.record(), corpus.id),
                                evaluate(predictor, data, {}, task));
            }};
}

Job surveyJob(const RunEntry& run, const std::string& corpusId, std::shared_ptr<const Corpus> corpus,
              const std::string& split) {
    const std::filesystem::path file = Workspace::surveyFile(run, corpusId, split);
    return {file.string(), "Surveying " + run.name, "evaluation",
            [file, folder = run.folder, corpus = std::move(corpus), split](const Task& task) {
                const Predictor predictor(folder, chooseCompute("auto", "fp32", folder.model(), task));
                writeSurvey(file, surveyRun(predictor, *corpus, split, task), *corpus);
            }};
}

std::size_t surveyStudy(const Workspace& workspace, const StudyPlan& plan, const std::string& device,
                        const Task& task) {
    const Catalogue catalogue = workspace.catalogue();
    const Corpus corpus = readCorpus(workspace.studies().store().data(plan.data.test), task);
    std::size_t surveyed = 0;
    for (const StagePlan& stage : plan.stages) {
        const RunEntry* run = catalogue.run(workspace.stageRunId(stage.key));
        if (run == nullptr || !run->canAnswer() || !run->hasStatus(RunStatus::Finished)) {
            continue;
        }
        if (const auto file = Workspace::surveyFile(*run, Workspace::testCorpusId(plan), "");
            !std::filesystem::exists(file)) {
            const Predictor predictor(run->folder, chooseCompute(device, "fp32", run->folder.model(), task));
            writeSurvey(file, surveyRun(predictor, corpus, "", task), corpus);
        }
        ++surveyed;
    }
    return surveyed;
}

Job textWorldJob(const Workspace& workspace, const RecordingOptions& options, bool installs,
                 std::shared_ptr<std::string> corpusId) {
    return {textWorldJobId, "Making TextWorld games", "recording",
            [workspace, options, installs, corpusId = std::move(corpusId)](const Task& task) {
                if (installs) {
                    installTextWorld(task);
                }
                Corpus corpus = recordTextWorld(options, task);
                drawSplits(corpus, 0, true);
                *corpusId = workspace.addCorpus(corpus, concat("TextWorld, seed ", options.seed), {}).id;
            }};
}

std::string evaluationJobId(const std::string& runId, const std::string& corpusId) {
    return concat("evaluations/", runId, "/", corpusId);
}

} // namespace statelens
