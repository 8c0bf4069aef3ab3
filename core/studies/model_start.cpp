#include "studies/model_start.h"

#include "training/adapter_base.h"
#include "training/starting_model.h"

namespace statelens {

namespace {

/// An adapter made elsewhere names its base loosely, so the version that it has now counts too. Otherwise this is
/// empty.
std::string versionOfBase(const std::filesystem::path& folder, const Task& task) {
    return adapterBaseOf(folder) ? pinnedBaseOf(folder, task).version() : "";
}

} // namespace

ModelStart findModelStart(const std::string& model, const ModelLocator& locateTokenizer, const Task& task) {
    requireModelName(model);
    if (isTiny(model)) {
        return {model, model};
    }
    const TrainingSettings settings{.method = "text", .model = model};
    if (std::error_code ignored; std::filesystem::is_directory(model, ignored)) {
        return {model,
                parentOf(settings) ? parentFingerprint(settings)
                                   : fingerprintOfWeights(model) + versionOfBase(model, task),
                startingSize(settings)};
    }
    if (!locateTokenizer) {
        return {model, model};
    }
    try {
        // The hub's cache names a model's folder after its commit.
        const std::filesystem::path snapshot = locateTokenizer(model, task);
        const std::string pinned = concat(model.substr(0, model.find('@')), "@", snapshot.filename().string());
        return {pinned, pinned + versionOfBase(snapshot, task), describeModelOrBase(snapshot, task)};
    } catch (const Unreachable&) {
        // The machine that trains may reach the hub, though this one does not.
        return {.model = model, .fingerprint = model, .isPinned = false};
    }
}

} // namespace statelens
