#include "studies/model_start.h"

#include "support/hash.h"
#include "training/starting_model.h"

#include <set>

namespace statelens {
namespace {

std::string fingerprintOfFolder(const std::filesystem::path& folder) {
    if (std::filesystem::exists(folder / "model.safetensors")) {
        return sha256OfFile(folder / "model.safetensors");
    }
    std::set<std::string> shards;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".safetensors") {
            shards.insert(sha256OfFile(entry.path()));
        }
    }
    if (shards.empty()) {
        throw FileError(folder, "holds neither a run nor weights in the safetensors format");
    }
    return sha256(join({shards.begin(), shards.end()}, ""));
}

} // namespace

ModelStart findModelStart(const std::string& model, const ModelLocator& locateTokenizer, const Task& task) {
    requireModelName(model);
    if (model == tinyModel) {
        return {model, model};
    }
    const TrainingSettings settings{.model = model};
    if (std::error_code ignored; std::filesystem::is_directory(model, ignored)) {
        return {model, parentOf(settings) ? parentFingerprint(settings) : fingerprintOfFolder(model),
                startingSize(settings)};
    }
    if (!locateTokenizer) {
        return {model, model};
    }
    try {
        // The hub's cache names a model's folder after its commit.
        const std::filesystem::path snapshot = locateTokenizer(model, task);
        const std::string pinned = concat(model.substr(0, model.find('@')), "@", snapshot.filename().string());
        return {pinned, pinned, sizeOfModelIn(snapshot)};
    } catch (const Unreachable&) {
        // The machine that trains may reach the hub, though this one does not.
        return {.model = model, .fingerprint = model, .isPinned = false};
    }
}

} // namespace statelens
