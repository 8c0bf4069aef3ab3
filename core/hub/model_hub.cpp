#include "hub/model_hub.h"

#include "hub/remote_model.h"
#include "support/json.h"
#include "support/text_file.h"

#include <unistd.h>

#include "models/model_description.h"
#include "models/model_files.h"
#include <algorithm>
#include <cstdlib>
#include <set>

namespace statelens {
namespace fs = std::filesystem;
namespace {

/// Empty if unset.
std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return std::string(value == nullptr ? "" : trim(value));
}

fs::path folderFrom(const char* variable, const fs::path& fallback) {
    const std::string value = environment(variable);
    if (value.starts_with("~/")) {
        return environment("HOME") + value.substr(1);
    }
    return value.empty() ? fallback : fs::path(value);
}

fs::path hubHome() {
    const fs::path caches = folderFrom("XDG_CACHE_HOME", fs::path(environment("HOME")) / ".cache");
    return folderFrom("HF_HOME", caches / "huggingface");
}

/// From the environment, or else from where `hf auth login` has saved it.
std::string hubToken() {
    std::string token = environment("HF_TOKEN");
    std::string origin = "HF_TOKEN";
    if (const fs::path file = folderFrom("HF_TOKEN_PATH", hubHome() / "token");
        token.empty() && access(file.c_str(), R_OK) == 0) {
        token = trim(readTextFile(file));
        origin = file;
    }
    if (std::ranges::any_of(token, [](unsigned char letter) { return letter <= ' '; })) {
        throw Error(origin + " holds a space or a line break");
    }
    return token;
}

bool isOffline() {
    const std::string value = asciiLower(environment("HF_HUB_OFFLINE"));
    return value == "1" || value == "on" || value == "yes" || value == "true";
}

HttpClient hubClient(int retries, const Task& task) {
    std::string endpoint = environment("HF_ENDPOINT");
    if (endpoint.empty()) {
        endpoint = "https://huggingface.co";
    } else if (!endpoint.starts_with("https://") && !endpoint.starts_with("http://")) {
        throw Error("HF_ENDPOINT must start with https:// or http://");
    }
    endpoint.erase(endpoint.find_last_not_of('/') + 1);
    const long patience = std::clamp(std::atol(environment("HF_HUB_DOWNLOAD_TIMEOUT").c_str()), 0L, 3600L);
    return {endpoint, hubToken(), patience > 0 ? patience : 30, retries, task};
}

/// NAME, or NAME@REVISION.
struct HubName {
    explicit HubName(const std::string& text)
        : whole(text), name(text.substr(0, text.find('@'))),
          revision(contains(text, "@") ? text.substr(name.size() + 1) : "main") {}

    bool isValid() const {
        const auto parts = split(name, "/");
        return parts.size() <= 2 && std::ranges::all_of(parts, isPlainName) && !contains(name, "--") &&
               isPlainName(revision);
    }

    std::string whole;
    std::string name;
    std::string revision;
};

void requireSupported(const fs::path& snapshot, const std::string& model) {
    try {
        describeModel(snapshot);
    } catch (const FileError& failure) {
        // The user gave a name, and a path in the cache would tell them nothing.
        throw Error(replaced(failure.what(), (snapshot / "config.json").string(), model));
    }
}

std::set<std::string> shardsIn(const fs::path& index) {
    std::set<std::string> shards;
    try {
        const auto content = nlohmann::json::parse(readTextFile(index));
        for (const auto& shard : content.at("weight_map")) {
            shards.insert(shard.get<std::string>());
        }
    } catch (const Json::exception& failure) {
        throw FileError(index, "is damaged: " + describe(failure));
    }
    if (!std::ranges::all_of(shards, isPlainName)) {
        throw FileError(index, "names a shard that is not a plain file name");
    }
    return shards;
}

/// Asks `have` for each file that the model needs, small ones first. Returns what is missing, if anything.
std::optional<std::string> gather(const std::string& model, ModelFiles files, const fs::path& snapshot,
                                  const std::function<bool(const std::string&)>& have) {
    const bool isAdapter = !have("config.json");
    if (isAdapter && !have(adapterConfigFile)) {
        return "config.json";
    }
    if (!isAdapter) {
        requireSupported(snapshot, model);
    }
    if (files == ModelFiles::Configuration) {
        return std::nullopt;
    }
    // An adapter without a tokenizer has its base's.
    if (!have("tokenizer.json") && !have("spiece.model") && !(have("vocab.json") && have("merges.txt")) && !isAdapter) {
        return "tokenizer";
    }
    for (const char* optional :
         {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "chat_template.jinja"}) {
        have(optional);
    }
    if (files == ModelFiles::Tokenizer || have(isAdapter ? adapterWeightsFile : "model.safetensors")) {
        return std::nullopt;
    }
    const std::string index = "model.safetensors.index.json";
    if (!have(index)) {
        return "weights in the safetensors format";
    }
    for (const std::string& shard : shardsIn(snapshot / index)) {
        if (!have(shard)) {
            return shard;
        }
    }
    return std::nullopt;
}

std::optional<fs::path> findInCache(const HubName& model, ModelFiles files, const HubCache& cache) {
    const auto commit = cache.commitOf(model.revision);
    if (!commit) {
        return std::nullopt;
    }
    const fs::path snapshot = cache.snapshot(*commit);
    const auto missing =
        gather(model.whole, files, snapshot, [&](const auto& file) { return fs::exists(snapshot / file); });
    return missing ? std::nullopt : std::optional(snapshot);
}

fs::path fetchFromHub(const HubName& model, ModelFiles files, const HubCache& cache, const Task& task) {
    // With a cached copy to fall back on, a failing hub is not waited for.
    const int retries = findInCache(model, files, cache) ? 0 : 5;
    const RemoteModel remote(model.name, model.revision, hubClient(retries, task), cache, task);
    fs::path snapshot = cache.snapshot(remote.commit());
    if (const auto missing =
            gather(model.whole, files, snapshot, [&](const auto& file) { return remote.fetch(file); })) {
        throw Error(concat(model.whole, ": the model has no ", *missing,
                           ". If Transformers loads it, write it to a folder with save_pretrained() and name that"));
    }
    // Last, so that an interrupted update leaves the older version in use.
    if (files == ModelFiles::All || !findInCache(model, ModelFiles::All, cache)) {
        cache.setCommit(model.revision, remote.commit());
    }
    return snapshot;
}

} // namespace

fs::path hubCacheFolder() {
    return fs::absolute(folderFrom("HF_HUB_CACHE", hubHome() / "hub"));
}

fs::path locateModel(const std::string& nameOrFolder, ModelFiles files, const Task& task) {
    std::error_code ignored;
    if (fs::is_directory(nameOrFolder, ignored)) {
        return nameOrFolder;
    }
    if (fs::exists(nameOrFolder, ignored)) {
        throw FileError(nameOrFolder, "is a file; name the folder that holds the model");
    }
    const HubName model(nameOrFolder);
    if (!model.isValid()) {
        throw FileError(nameOrFolder, "there is no such folder, and it is not a Hugging Face name such as "
                                      "facebook/bart-base");
    }

    const HubCache cache(hubCacheFolder(), model.name);
    try {
        if (!isOffline()) {
            return fetchFromHub(model, files, cache, task);
        }
        if (const auto cached = findInCache(model, files, cache)) {
            return *cached;
        }
        throw Unreachable(concat(nameOrFolder, ": there is no such folder and no complete copy in ",
                                 hubCacheFolder().string(), ", and HF_HUB_OFFLINE forbids a download"));
    } catch (const NetworkError& failure) {
        if (const auto cached = findInCache(model, files, cache)) {
            task.notice(concat("Using the cached copy of ", nameOrFolder, ": ", failure.what()));
            return *cached;
        }
        if (dynamic_cast<const NoConnection*>(&failure) != nullptr) {
            throw Unreachable(concat(nameOrFolder, ": ", failure.what()));
        }
        throw Error(concat(nameOrFolder, ": ", failure.what()));
    } catch (const fs::filesystem_error& failure) {
        throw FileError(failure.path1(), failure.code().message());
    }
}

std::optional<fs::path> findLocalModel(const std::string& nameOrFolder, ModelFiles files) {
    if (std::error_code ignored; fs::is_directory(nameOrFolder, ignored)) {
        return nameOrFolder;
    }
    const HubName model(nameOrFolder);
    return model.isValid() ? findInCache(model, files, HubCache(hubCacheFolder(), model.name)) : std::nullopt;
}

std::uint64_t bytesToDownload(const std::string& nameOrFolder, const Task& task) {
    if (findLocalModel(nameOrFolder, ModelFiles::All)) {
        return 0;
    }
    const HubName model(nameOrFolder);
    if (isOffline() || !model.isValid()) {
        locateWholeModel(nameOrFolder, task); // This throws the error that says why it cannot be had.
    }
    const HubCache cache(hubCacheFolder(), model.name);
    const RemoteModel remote(model.name, model.revision, hubClient(0, task), cache, task);
    const fs::path snapshot = cache.snapshot(remote.commit());
    std::uint64_t bytes = 0;
    gather(model.whole, ModelFiles::All, snapshot, [&](const std::string& file) {
        if (!file.ends_with(".safetensors") || fs::exists(snapshot / file)) {
            return remote.fetch(file);
        }
        const std::optional<std::uint64_t> size = remote.sizeOf(file);
        bytes += size.value_or(0);
        return size.has_value();
    });
    return bytes;
}

fs::path locateTokenizer(const std::string& nameOrFolder, const Task& task) {
    return locateModel(nameOrFolder, ModelFiles::Tokenizer, task);
}

fs::path locateWholeModel(const std::string& nameOrFolder, const Task& task) {
    return locateModel(nameOrFolder, ModelFiles::All, task);
}

} // namespace statelens
