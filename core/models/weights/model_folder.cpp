#include "models/weights/model_folder.h"

#include "models/weights/safetensors.h"

#include <fcntl.h>
#include <sys/file.h>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr const char* stateDecoderFile = "state_decoder.safetensors";

/// Finds tensors under the several names that published checkpoints give them.
class StoredWeights {
public:
    StoredWeights(std::vector<SafetensorsFile> files, bool tiedOutput)
        : files_(std::move(files)), tiedOutput_(tiedOutput) {}

    at::Tensor operator()(const WeightSpec& spec) {
        at::Tensor tensor = find(spec.name, spec.shape);
        if (spec.kind == WeightKind::TokenTable) {
            tensor = tokenTable_ = amongTiedNames(tensor, spec.shape);
        } else if (spec.kind == WeightKind::OutputTable && tiedOutput_ &&
                   (!tensor.defined() || at::equal(tensor, tokenTable_))) {
            return {};
        } else if (spec.kind == WeightKind::OutputBias && !tensor.defined()) {
            return at::zeros(spec.shape);
        }
        if (!tensor.defined()) {
            throw FileError(files_.front().path(), concat("tensor ", spec.name, " is missing"));
        }
        return tensor;
    }

private:
    at::Tensor find(std::string name, at::IntArrayRef shape) const {
        constexpr std::string_view prefix = "model.";
        if (name.starts_with(prefix)) {
            name.erase(0, prefix.size());
        }
        for (const SafetensorsFile& file : files_) {
            for (const std::string& stored : {concat(prefix, name), name}) {
                if (file.contains(stored)) {
                    return file.read(stored, shape);
                }
            }
        }
        return {};
    }

    at::Tensor amongTiedNames(at::Tensor table, at::IntArrayRef shape) const {
        for (const char* name : {"encoder.embed_tokens.weight", "decoder.embed_tokens.weight"}) {
            const at::Tensor other = find(name, shape);
            if (other.defined() && table.defined() && !at::equal(other, table)) {
                throw FileError(files_.front().path(),
                                "has separate encoder and decoder embeddings, which are not supported");
            }
            table = table.defined() ? table : other;
        }
        return table.defined() || !tiedOutput_ ? table : find("lm_head.weight", shape);
    }

    std::vector<SafetensorsFile> files_;
    bool tiedOutput_;
    at::Tensor tokenTable_;
};

/// The two files of a model are replaced one after the other, so a reader and a writer take turns at the folder. On a
/// file system that cannot lock a folder, each file is still from one saving.
class FolderTurn {
public:
    FolderTurn(const fs::path& folder, int lock) : folder_(folder, O_RDONLY) { flock(folder_.get(), lock); }

private:
    FileDescriptor folder_;
};

struct OpenWeights {
    std::vector<SafetensorsFile> main;
    std::vector<SafetensorsFile> stateDecoder; ///< one, or none
};

OpenWeights openOneSaving(const fs::path& folder) {
    const FolderTurn turn(folder, LOCK_SH);
    OpenWeights weights{openModelWeights(folder)};
    if (fs::exists(folder / stateDecoderFile)) {
        weights.stateDecoder.emplace_back(folder / stateDecoderFile);
    }
    return weights;
}

void writeWeights(const fs::path& file, const WeightMap& weights) {
    std::map<std::string, at::Tensor> tensors;
    for (const auto& [name, named] : weights) {
        tensors[name] = named.value();
    }
    writeSafetensors(file, tensors);
}

Json configToSave(const Network& network) {
    Json config = network.config();
    // Published generation settings, such as a ban on repeated trigrams, corrupt state text.
    for (const char* key : {"no_repeat_ngram_size", "num_beams", "early_stopping", "length_penalty", "min_length",
                            "max_length", "forced_bos_token_id", "force_bos_token_to_be_generated",
                            "task_specific_params", "_name_or_path", "transformers_version", "torch_dtype"}) {
        config.erase(key);
    }
    config["forced_eos_token_id"] = nullptr;
    config["dtype"] = "float32";
    config["architectures"] = Json::array({network.architecture().transformersClass});
    return config;
}

} // namespace

std::unique_ptr<Network> readModelFolder(const fs::path& folder, const Compute& compute) {
    const fs::path configFile = folder / "config.json";
    const Json config = readJsonFile(configFile);
    try {
        architectureOf(config); // An unsupported model is the cause to name, whatever its weights are like.
        const bool tied = config.value("tie_word_embeddings", true);
        const OpenWeights weights = openOneSaving(folder);
        auto network = std::make_unique<Network>(config, StoredWeights(weights.main, tied), compute);
        if (!weights.stateDecoder.empty()) {
            network->setStateDecoder(StoredWeights(weights.stateDecoder, tied));
        }
        return network;
    } catch (const FileError&) {
        throw;
    } catch (const Error& failure) {
        throw FileError(configFile, failure.what());
    } catch (const Json::exception& failure) {
        throw FileError(configFile, describe(failure));
    }
}

bool isWholeModelFolder(const fs::path& folder) {
    try {
        readJsonFile(folder / "config.json");
        openOneSaving(folder);
        return true;
    } catch (const FileError&) {
        return false;
    }
}

void writeModelFolder(const fs::path& folder, const Network& network) {
    createFolders(folder);
    const FolderTurn turn(folder, LOCK_EX);
    writeWeights(folder / "model.safetensors", network.mainWeights());
    if (network.hasStateDecoder()) {
        writeWeights(folder / stateDecoderFile, network.decoderWeights(DecoderRole::State));
    } else {
        fs::remove(folder / stateDecoderFile);
    }
    writeJsonFile(folder / "config.json", configToSave(network));
}

} // namespace statelens
