#include "answers/make_run.h"

#include "answers/imported/imported_run.h"
#include "answers/prompted/prompted_run.h"
#include "answers/prompted/usual_prompts.h"
#include "training/run_identity.h"
#include "training/setting_checks.h"

namespace statelens {

void requirePossibleRun(const TrainingSettings& settings) {
    requirePossibleSettings(settings);
    if (methodNamed(settings.method).kind == MethodKind::Prompted) {
        withUsualPrompts(settings);
    }
}

void requireMakeable(const TrainingRequest& asked, const Task& task) {
    requirePossibleRun(asked.settings);
    const TrainingRequest request = withEditionOfItsRun(asked);
    const bool isImported = methodNamed(request.settings.method).kind == MethodKind::Imported;
    findFinished(RunFolder(request.out),
                 recordFor(request, isImported ? loadAnsweredData(request, task) : loadTrainingData(request, task)));
}

RunRecord makeRun(const TrainingRequest& request, const ModelLocator& locateModel, const Task& task) {
    requirePossibleRun(request.settings);
    switch (methodNamed(request.settings.method).kind) {
    case MethodKind::Prompted:
        return makePromptedRun(request, locateModel, task);
    case MethodKind::Imported:
        return makeImportedRun(request, task);
    case MethodKind::Trained:
        break;
    }
    return train(request, locateModel, task);
}

} // namespace statelens
