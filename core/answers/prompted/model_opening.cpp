#include "answers/prompted/model_opening.h"

#include "answers/prompted/local_model.h"
#include "answers/served/served_model.h"
#include "hub/model_hub.h"
#include "training/run_inputs.h"

namespace statelens {
namespace {

std::filesystem::path folderOnHub(const RunRecord& record, bool mayDownload, const Task& task) {
    const std::string& name = record.settings.model;
    const std::string pinned = concat(name.substr(0, name.find('@')), "@", record.baseVersion);
    if (const std::optional<std::filesystem::path> here = findLocalModel(pinned, ModelFiles::All)) {
        return *here;
    }
    if (!mayDownload) {
        throw Error(concat("this run's model, ", name,
                           ", is not on this machine; surveying or evaluating the run downloads it"));
    }
    return locateWholeModel(pinned, task);
}

std::filesystem::path promptedFolder(const RunFolder& run, const RunRecord& record, bool mayDownload,
                                     const Task& task) {
    if (!std::filesystem::path(record.settings.model).is_absolute()) {
        return folderOnHub(record, mayDownload, task);
    }
    const RunFolder place(foundNear(run, record.settings.model));
    if (!std::filesystem::is_directory(place.path())) {
        throw FileError(place.path(),
                        "held the model that this run prompts, and is gone; put it back, or make the run again");
    }
    std::filesystem::path folder = place.exists() ? place.savedModel() : place.path();
    if (fingerprintOfWeights(folder) != record.baseVersion) {
        throw FileError(folder, "has other weights than when this run was made; put those back, or make a new run");
    }
    return folder;
}

} // namespace

std::unique_ptr<PromptedModel> openPromptedModel(const RunFolder& run, const RunRecord& record, const PromptKit& kit,
                                                 const PredictorOptions& options, const Task& task) {
    if (kit.server) {
        return std::make_unique<ServedModel>(run, record.settings, *kit.server, options.earlierReplies);
    }
    const std::filesystem::path folder = promptedFolder(run, record, options.mayDownload, task);
    return std::make_unique<LocalModel>(folder, kit.isChat,
                                        FactCandidates(worldOf(record), attributeValuesOf(run, task)), options, task);
}

} // namespace statelens
