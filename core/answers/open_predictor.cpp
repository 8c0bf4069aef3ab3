// Chooses the Predictor for a run.

#include "answers/imported/imported_predictor.h"
#include "answers/prompted/prompted_predictor.h"
#include "answers/trained/trained_predictor.h"
#include "training/adapter_base.h"

namespace statelens {
namespace {

std::unique_ptr<Predictor> predictorByKind(const RunFolder& run, const PredictorOptions& options, const Task& task) {
    switch (methodNamed(run.read().settings.method).kind) {
    case MethodKind::Prompted:
        return std::make_unique<PromptedPredictor>(run, options, task);
    case MethodKind::Imported:
        return std::make_unique<ImportedPredictor>(run, task);
    case MethodKind::Trained:
        break;
    }
    const std::filesystem::path base =
        std::filesystem::weakly_canonical(options.mayDownload ? baseFolderOf(run.savedModel(), ModelFiles::All, task)
                                                              : localBaseFolderOf(run.savedModel(), ModelFiles::All));
    return std::make_unique<TrainedPredictor>(run, chooseCompute(options.device, options.precision, base, task), task,
                                              LoadOptions{.baseFolder = base, .shared = options.shared});
}

} // namespace

std::unique_ptr<Predictor> openPredictor(const RunFolder& run, const PredictorOptions& options, const Task& task) {
    std::unique_ptr<Predictor> predictor = predictorByKind(run, options, task);
    predictor->setMatching(options.matching.value_or(predictor->matching()));
    return predictor;
}

} // namespace statelens
