#include "studies/run_study.h"

#include "evaluation/evaluate.h"
#include "formats/formats.h"

namespace statelens {
namespace {

void runStage(const StudyFolder& study, const StagePlan& stage, const std::string& device,
              const ModelLocator& locateModel, const Task& task) {
    const RunFolder run = study.run(stage.name);
    if (!run.exists() || run.read().status != RunStatus::Finished) {
        TrainingRequest request{study.data("train"), study.data("dev"), run.path(), stage.settings};
        request.settings.device = device;
        if (!stage.parent.empty()) {
            request.settings.model = study.run(stage.parent).path().string();
        }
        train(request, locateModel, task);
    }
    if (!stage.metrics.empty() && !std::filesystem::exists(study.evaluation(stage.name))) {
        const Predictor predictor(run, chooseCompute(device, "auto", run.model()));
        writeEvaluation(study.evaluation(stage.name),
                        evaluate(predictor, readCorpus(study.data("test")), {.metrics = stage.metrics}, task));
    }
}

} // namespace

void runStudy(const StudyFolder& study, const std::string& device, const ModelLocator& locateModel, const Task& task) {
    const StudyPlan plan = study.read();
    for (std::size_t index = 0; index < plan.stages.size(); ++index) {
        const StagePlan& stage = plan.stages[index];
        // Each stage's notices are in its own log, and would only repeat one another here.
        const Task ofStage{task.stop, [&](Progress progress) {
                               progress.activity = concat(stage.name, " (", index + 1, " of ", plan.stages.size(),
                                                          "): ", progress.activity);
                               if (task.onProgress) {
                                   task.onProgress(progress);
                               }
                           }};
        runStage(study, stage, device, locateModel, ofStage);
    }
}

} // namespace statelens
