#include "models/model_files.h"

#include "models/weights/model_folder.h"
#include "support/hash.h"

#include <set>

namespace statelens {

std::filesystem::path configurationIn(const std::filesystem::path& folder) {
    std::error_code ignored;
    return folder / (std::filesystem::exists(folder / adapterConfigFile, ignored) ? adapterConfigFile : "config.json");
}

std::optional<AdapterBase> adapterBaseOf(const std::filesystem::path& folder) {
    const std::filesystem::path file = configurationIn(folder);
    if (file.filename() != adapterConfigFile) {
        return std::nullopt;
    }
    const Json config = readJsonFile(file);
    AdapterBase base;
    blaming(file, [&] {
        base = {plainText(config.value("base_model_name_or_path", Json())),
                plainText(config.value("revision", Json()))};
    });
    if (base.name.empty()) {
        throw FileError(file, "names no base model; give its name or folder as \"base_model_name_or_path\"");
    }
    if (std::filesystem::exists(folder / adapterBaseFile)) {
        readVersionedFile(folder / adapterBaseFile, adapterBaseVersion, [&](const Json& json) {
            base.fingerprint = json.at("fingerprint");
            base.relativePath = json.at("relative_path").get<std::string>();
        });
    }
    return base;
}

std::string fingerprintOfWeights(const std::filesystem::path& folder) {
    if (adapterBaseOf(folder)) {
        // The configuration says how much the adapter's weights count, and on which base.
        return sha256(sha256OfFile(folder / adapterWeightsFile) + sha256OfFile(folder / adapterConfigFile));
    }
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

} // namespace statelens
