#include "training/adapter_base.h"

#include "support/error.h"

#include <algorithm>
#include <array>

namespace statelens {
namespace fs = std::filesystem;
namespace {

std::string hubNameOf(const AdapterBase& base) {
    return base.revision.empty() ? base.name : concat(base.name, "@", base.revision);
}

/// Nothing for a base on the hub.
std::optional<fs::path> findBaseFolder(const fs::path& folder, const AdapterBase& base, ModelFiles files) {
    if (!base.revision.empty()) {
        return std::nullopt; // A folder of that name may hold any version.
    }
    bool hasChanged = false;
    for (const fs::path& place : {folder / base.relativePath, fs::path(base.name), folder / base.name}) {
        if (std::error_code ignored; !fs::exists(place / "config.json", ignored) || fs::equivalent(place, folder)) {
            continue;
        }
        if (files != ModelFiles::All || base.fingerprint.empty() || fingerprintOfWeights(place) == base.fingerprint) {
            return place;
        }
        hasChanged = true;
    }
    if (hasChanged) {
        throw FileError(folder, concat("is an adapter for other weights than ", base.name,
                                       " now has; put the former ones back, or train the adapter again"));
    }
    if (!base.fingerprint.empty() || fs::path(base.name).is_absolute()) {
        throw FileError(folder, concat("is an adapter whose base model is no longer in ", base.name,
                                       "; put it back, or give its new place as \"base_model_name_or_path\" in ",
                                       adapterConfigFile));
    }
    return std::nullopt;
}

} // namespace

fs::path baseFolderOf(const fs::path& folder, ModelFiles files, const Task& task) {
    const std::optional<AdapterBase> base = adapterBaseOf(folder);
    if (!base) {
        return folder;
    }
    if (const std::optional<fs::path> found = findBaseFolder(folder, *base, files)) {
        return *found;
    }
    // An adapter fits one version of its base, so the hub is not asked for a newer one.
    const std::optional<fs::path> cached = findLocalModel(hubNameOf(*base), files);
    return cached ? *cached : locateModel(hubNameOf(*base), files, task);
}

fs::path localBaseFolderOf(const fs::path& folder, ModelFiles files) {
    const std::optional<AdapterBase> base = adapterBaseOf(folder);
    if (!base) {
        return folder;
    }
    std::optional<fs::path> found = findBaseFolder(folder, *base, files);
    if (!found) {
        found = findLocalModel(hubNameOf(*base), files);
    }
    if (!found) {
        throw Error(concat("this adapter's base model, ", hubNameOf(*base),
                           ", is not on this machine; surveying or evaluating the run downloads it"));
    }
    return *found;
}

std::uint64_t baseBytesToDownload(const fs::path& folder, const Task& task) {
    const std::optional<AdapterBase> base = adapterBaseOf(folder);
    const bool isOnHub = base && !findBaseFolder(folder, *base, ModelFiles::Configuration);
    return isOnHub ? bytesToDownload(hubNameOf(*base), task) : 0;
}

fs::path tokenizerFolderOf(const fs::path& folder, const Task& task) {
    const bool hasOwn = std::ranges::any_of(std::array{"tokenizer.json", "spiece.model", "vocab.json"},
                                            [&](const char* file) { return fs::exists(folder / file); });
    return hasOwn ? folder : baseFolderOf(folder, ModelFiles::Tokenizer, task);
}

ModelDescription describeModelOrBase(const fs::path& folder, const Task& task) {
    return describeModel(baseFolderOf(folder, ModelFiles::Configuration, task));
}

AdapterBase pinnedBaseOf(const fs::path& folder, const Task& task) {
    const AdapterBase base = adapterBaseOf(folder).value();
    if (const std::optional<fs::path> found = findBaseFolder(folder, base, ModelFiles::All)) {
        return {.name = fs::canonical(*found).string(),
                .fingerprint = base.fingerprint.empty() ? fingerprintOfWeights(*found) : base.fingerprint};
    }
    return {base.name, baseFolderOf(folder, ModelFiles::Configuration, task).filename().string()};
}

AdapterBase baseForNewAdapter(const std::string& nameOrFolder, const fs::path& folder) {
    if (std::error_code ignored; fs::is_directory(nameOrFolder, ignored)) {
        return {.name = fs::canonical(folder).string(), .fingerprint = fingerprintOfWeights(folder)};
    }
    // The hub's cache names a model's folder after its commit.
    return {nameOrFolder.substr(0, nameOrFolder.find('@')), folder.filename().string()};
}

} // namespace statelens
