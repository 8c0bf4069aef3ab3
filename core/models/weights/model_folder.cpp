#include "models/weights/model_folder.h"

#include "models/weights/stored_adapter.h"
#include "models/weights/stored_weights.h"

#include <fcntl.h>
#include <sys/file.h>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr const char* stateAdapterFile = "state_adapter.safetensors";

/// The two files of a model are replaced one after the other, so a reader and a writer take turns at the folder. On a
/// file system that cannot lock a folder, each file is still from one saving.
class FolderTurn {
public:
    FolderTurn(const fs::path& folder, int lock) : folder_(folder, O_RDONLY) { flock(folder_.get(), lock); }

private:
    FileDescriptor folder_;
};

struct OpenWeights {
    std::vector<SafetensorsFile> main; ///< of a model, or of an adapter
    std::optional<SafetensorsFile> stateDecoder;
    std::optional<SafetensorsFile> stateAdapter;
};

OpenWeights openOneSaving(const fs::path& folder) {
    const FolderTurn turn(folder, LOCK_SH);
    const bool isAdapter = configurationIn(folder).filename() == adapterConfigFile;
    OpenWeights weights{isAdapter ? std::vector{SafetensorsFile(folder / adapterWeightsFile)}
                                  : openModelWeights(folder)};
    if (fs::exists(folder / stateDecoderFile)) {
        weights.stateDecoder.emplace(folder / stateDecoderFile);
    }
    if (fs::exists(folder / stateAdapterFile)) {
        weights.stateAdapter.emplace(folder / stateAdapterFile);
    }
    return weights;
}

/// An unsupported model is the cause to name, whatever its weights are like.
Json readSupportedConfiguration(const fs::path& folder) {
    describeModel(folder);
    return readJsonFile(folder / "config.json");
}

std::unique_ptr<Network> readAdapted(const fs::path& folder, SafetensorsFile file, const Compute& compute,
                                     const LoadOptions& options) {
    if (options.baseFolder.empty()) {
        throw std::logic_error("an adapter is loaded without its base");
    }
    Json config = readSupportedConfiguration(options.baseFolder);
    StoredAdapter stored(readJsonFile(folder / adapterConfigFile), std::move(file), architectureOf(config));
    const StoredWeights base(openOneSaving(options.baseFolder).main, config, options.stop);
    const std::int64_t baseVocabulary = config.at("vocab_size");
    std::unique_ptr<Network> network;
    if (options.mergesAdapter || stored.hasWholeTables()) {
        config["vocab_size"] = stored.vocabularySize(baseVocabulary);
        network = std::make_unique<Network>(
            config, [&](const WeightSpec& spec) { return stored.merged(spec, base, baseVocabulary); }, compute);
    } else {
        const std::string key = concat(fs::canonical(options.baseFolder).string(), " ", stampOf(options.baseFolder));
        network = std::make_unique<Network>(config, base, compute,
                                            Freezing{stored.vocabularySize(baseVocabulary), options.shared, key});
        Adapter adapter = stored.settings();
        adapter.base = options.base.value_or(adapterBaseOf(folder).value());
        network->setAdapter(std::move(adapter), [&](const WeightSpec& spec) { return stored.read(spec); });
    }
    stored.requireAllRead(network->hasOwnOutputTable());
    return network;
}

std::unique_ptr<Network> readWhole(const Json& config, const std::vector<SafetensorsFile>& files,
                                   const Compute& compute, const LoadOptions& options) {
    const std::optional<NewAdapter>& adapter = options.newAdapter;
    auto network = std::make_unique<Network>(config, StoredWeights(files, config, options.stop), compute,
                                             adapter ? std::optional(Freezing()) : std::nullopt);
    if (adapter) {
        network->setAdapter({adapter->rank, adapter->alpha, adapter->base}, newLowRankSource(adapter->random));
    }
    return network;
}

Json configToSave(const Network& network) {
    Json config = network.config();
    // Published generation settings, such as a ban on repeated trigrams, corrupt state text.
    for (const char* key : {"no_repeat_ngram_size", "num_beams", "early_stopping", "length_penalty", "min_length",
                            "max_length", "forced_bos_token_id", "force_bos_token_to_be_generated",
                            "task_specific_params", "_name_or_path", "transformers_version", "torch_dtype"}) {
        config.erase(key);
    }
    if (network.architecture().isDecoderOnly()) {
        config["tie_word_embeddings"] = !network.hasOwnOutputTable();
    } else {
        config["forced_eos_token_id"] = nullptr;
    }
    config["dtype"] = "float32";
    config["architectures"] = Json::array({network.architecture().transformersClass});
    return config;
}

} // namespace

void blaming(const fs::path& file, const std::function<void()>& read) {
    try {
        read();
    } catch (const FileError&) {
        throw;
    } catch (const Error& failure) {
        throw FileError(file, failure.what());
    } catch (const Json::exception& failure) {
        throw FileError(file, describe(failure));
    }
}

std::unique_ptr<Network> readModelFolder(const fs::path& folder, const Compute& compute, const LoadOptions& options) {
    const bool isAdapter = adapterBaseOf(folder).has_value();
    const Json config = isAdapter ? Json() : readSupportedConfiguration(folder);
    const OpenWeights weights = openOneSaving(folder);
    std::unique_ptr<Network> network;
    blaming(configurationIn(folder), [&] {
        network = isAdapter ? readAdapted(folder, weights.main.front(), compute, options)
                            : readWhole(config, weights.main, compute, options);
        // A whole second decoder would make an adapter's run as large as the model.
        if (weights.stateDecoder && !network->adapter()) {
            network->setStateDecoder(StoredWeights({*weights.stateDecoder}, network->config()));
        } else if (weights.stateAdapter) {
            network->setStateAdapter(
                [&](const WeightSpec& spec) { return weights.stateAdapter->read(spec.name, spec.shape); });
        }
    });
    return network;
}

bool isWholeModelFolder(const fs::path& folder) {
    try {
        readJsonFile(configurationIn(folder));
        openOneSaving(folder);
        return true;
    } catch (const FileError&) {
        return false;
    }
}

void writeModelFolder(const fs::path& folder, const Network& network) {
    createFolders(folder);
    const FolderTurn turn(folder, LOCK_EX);
    const std::string stateFile = network.hasStateAdapter() ? stateAdapterFile : stateDecoderFile;
    for (const char* file : {stateDecoderFile, stateAdapterFile}) {
        if (network.hasStateDecoder() && file == stateFile) {
            writeWeights(folder / file, network.decoderWeights(DecoderRole::State));
        } else {
            fs::remove(folder / file);
        }
    }
    if (network.adapter()) {
        writeAdapter(folder, network);
        return;
    }
    writeWeights(folder / "model.safetensors", network.mainWeights());
    writeJsonFile(folder / "config.json", configToSave(network));
}

} // namespace statelens
