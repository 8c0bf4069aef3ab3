#include "models/weights/stored_adapter.h"

#include "models/families/family.h"
#include "models/weights/model_folder.h"
#include "models/weights/stored_weights.h"

namespace statelens {
namespace {

const std::string peftPrefix = "base_model.model.";

void requireImplemented(const Json& config) {
    families::requireOption(config, "peft_type", "LORA");
    families::requireOption(config, "bias", "none");
    // The other ways to begin change the base model's weights too.
    if (const Json start = families::fieldOr(config, "init_lora_weights", true);
        !start.is_boolean() && start != "gaussian" && start != "eva" && start != "orthogonal") {
        families::requireOption(config, "init_lora_weights", true);
    }
    // These are read, or change nothing that the tensors do not show. Any other option has to be switched off.
    const std::set<std::string> understood{"peft_type",
                                           "peft_version",
                                           "task_type",
                                           "auto_mapping",
                                           "base_model_name_or_path",
                                           "revision",
                                           "inference_mode",
                                           "r",
                                           "lora_alpha",
                                           "use_rslora",
                                           "lora_dropout",
                                           "bias",
                                           "fan_in_fan_out",
                                           "init_lora_weights",
                                           "eva_config",
                                           "target_modules",
                                           "exclude_modules",
                                           "layers_to_transform",
                                           "layers_pattern",
                                           "trainable_token_indices",
                                           "ensure_weight_tying",
                                           "megatron_core",
                                           "qalora_group_size"};
    for (const auto& item : config.items()) {
        if (!understood.contains(item.key()) && !item.value().empty()) {
            families::requireOption(config, item.key(), false);
        }
    }
}

bool isOutputModule(std::string_view name) {
    return name.starts_with(outputModule) || name.starts_with("embed_out");
}

Adapter settingsOf(const Json& config) {
    requireImplemented(config);
    Adapter adapter{families::wholeNumber(config, "r", 1, 100'000, 8), config.value("lora_alpha", 8.0)};
    if (config.value("use_rslora", false)) {
        adapter.alpha *= std::sqrt(adapter.rank);
    }
    const Json tokens = families::fieldOr(config, "trainable_token_indices", Json::array());
    if (tokens.is_array()) {
        tokens.get_to(adapter.inputTokens);
    }
    for (auto item = tokens.begin(); tokens.is_object() && item != tokens.end(); ++item) {
        item->get_to(isOutputModule(item.key()) ? adapter.outputTokens : adapter.inputTokens);
    }
    constexpr TokenId mostTokens = 10'000'000;
    for (const TokenIds* listed : {&adapter.inputTokens, &adapter.outputTokens}) {
        if (std::ranges::any_of(*listed, [](TokenId token) { return token < 0 || token > mostTokens; })) {
            throw Error("\"trainable_token_indices\" holds a number that is no token");
        }
    }
    return adapter;
}

/// PEFT wraps a layer, and names its own weight after the wrappers. Transformers has renamed GPT-NeoX's output layer.
std::string plainNameOf(std::string name) {
    name = name.starts_with(peftPrefix) ? name.substr(peftPrefix.size()) : name;
    name = replaced(replaced(name, ".token_adapter.base_layer.", "."), ".base_layer.", ".");
    return isOutputModule(name) ? outputModule + name.substr(std::min(name.find('.'), name.size())) : name;
}

Json configurationOf(const Network& network) {
    const Adapter& adapter = network.adapter().value();
    std::vector<std::string> modules;
    for (const auto& [name, named] : adapter.weights) {
        if (name.ends_with(downSuffix)) {
            modules.push_back(name.substr(0, name.size() - downSuffix.size()));
        }
    }
    Json tokens;
    if (!adapter.outputTokens.empty() && network.hasOwnOutputTable()) {
        tokens = {{outputModule, adapter.outputTokens}};
        if (!adapter.inputTokens.empty()) {
            tokens[network.embeddingModule()] = adapter.inputTokens;
        }
    } else if (!adapter.inputTokens.empty()) {
        tokens = adapter.inputTokens;
    }
    const bool isTransposed =
        std::ranges::any_of(network.mainWeights(), [](const auto& entry) { return entry.second.isStoredTransposed; });
    return {{"peft_type", "LORA"},
            {"task_type", network.architecture().isDecoderOnly() ? "CAUSAL_LM" : "SEQ_2_SEQ_LM"},
            {"base_model_name_or_path", adapter.base.name},
            {"revision", adapter.base.revision.empty() ? Json() : Json(adapter.base.revision)},
            {"r", adapter.rank},
            {"lora_alpha", adapter.alpha},
            {"lora_dropout", 0.0},
            {"bias", "none"},
            {"fan_in_fan_out", isTransposed},
            {"inference_mode", true},
            {"trainable_token_indices", tokens},
            {"target_modules", modules}};
}

} // namespace

StoredAdapter::StoredAdapter(const Json& config, SafetensorsFile file, const Architecture& base)
    : file_(std::move(file)), tiesAddedRows_(base.tiesAddedRows), settings_(settingsOf(config)) {
    for (const std::string& stored : file_.names()) {
        const std::string name = plainNameOf(stored);
        storedNames_[name] = stored;
        unread_.insert(name);
        if (!contains(name, ".lora_") && !name.ends_with(tokenRowsSuffix) && file_.shapeOf(stored).size() == 2) {
            tableRows_ = std::max(tableRows_, file_.shapeOf(stored).front());
        }
    }
}

std::int64_t StoredAdapter::vocabularySize(std::int64_t ofBase) const {
    return std::max(hasWholeTables() ? tableRows_ : ofBase, settings_.vocabularySize());
}

at::Tensor StoredAdapter::read(const WeightSpec& spec) {
    if (!storedNames_.contains(spec.name)) {
        return {};
    }
    unread_.erase(spec.name);
    return file_.read(storedNames_.at(spec.name), spec.shape);
}

at::Tensor StoredAdapter::merged(const WeightSpec& spec, const TensorSource& base, std::int64_t baseVocabulary) {
    if (isByToken(spec.kind)) {
        return mergedTable(spec, base, baseVocabulary);
    }
    at::Tensor value = base(spec);
    const std::string module = moduleOf(spec.name);
    if (spec.kind == WeightKind::Matrix && storedNames_.contains(module + downSuffix) &&
        storedNames_.contains(module + upSuffix)) {
        const auto rank = settings_.rank;
        value.addmm_(read({module + upSuffix, {spec.shape[0], rank}}),
                     read({module + downSuffix, {rank, spec.shape[1]}}), 1,
                     settings_.alpha / static_cast<double>(rank));
    }
    return value;
}

at::Tensor StoredAdapter::mergedTable(const WeightSpec& spec, const TensorSource& base, std::int64_t baseVocabulary) {
    const bool isBias = spec.kind == WeightKind::OutputBias;
    WeightSpec ofBase = spec;
    const auto added = std::exchange(ofBase.shape[isBias ? 1 : 0], baseVocabulary) - baseVocabulary;
    at::Tensor table = base(ofBase);
    if (!table.defined()) {
        return table; // The output layer is tied.
    }
    if (isBias) {
        return at::constant_pad_nd(table, {0, added});
    }
    const bool isOutput = spec.kind == WeightKind::OutputTable;
    const std::string module = isOutput ? outputModule : moduleOf(spec.name);
    const at::Tensor whole = read({module + ".weight", spec.shape});
    table = whole.defined() ? whole : at::constant_pad_nd(table, {0, 0, 0, added});
    if (!isOutput) {
        embeddingModule_ = module;
    }
    const bool hasOwnRows = isOutput && !(tiesAddedRows_ && settings_.outputTokens.empty());
    if (const TokenIds& tokens = hasOwnRows ? settings_.outputTokens : settings_.inputTokens; !tokens.empty()) {
        const at::Tensor rows =
            read({(hasOwnRows ? module : embeddingModule_) + tokenRowsSuffix, {std::ssize(tokens), spec.shape[1]}});
        if (!rows.defined()) {
            throw Error(concat("the adapter lacks the tensor ", module, tokenRowsSuffix));
        }
        table.index_copy_(0, at::tensor(std::vector<std::int64_t>(tokens.begin(), tokens.end())), rows);
    }
    return table;
}

void StoredAdapter::requireAllRead(bool hasOwnOutputTable) const {
    for (const std::string& name : unread_) {
        // PEFT saves a tied table under each of its names.
        const bool isTiedName =
            (isOutputModule(name) && (!hasOwnOutputTable || (tiesAddedRows_ && name.ends_with(tokenRowsSuffix)))) ||
            contains(name, "coder.embed_tokens.");
        if (!isTiedName || contains(name, ".lora_")) {
            throw FileError(file_.path(), concat("holds the tensor ", storedNames_.at(name),
                                                 ", which is not supported, or does not belong to the base model"));
        }
    }
}

void writeAdapter(const std::filesystem::path& folder, const Network& network) {
    const Adapter& adapter = network.adapter().value();
    writeWeights(folder / adapterWeightsFile, adapter.weights, peftPrefix);
    if (!adapter.base.fingerprint.empty()) {
        writeVersionedFile(folder / adapterBaseFile, adapterBaseVersion,
                           {{"fingerprint", adapter.base.fingerprint},
                            {"relative_path", std::filesystem::relative(adapter.base.name, folder).string()}});
    }
    writeJsonFile(folder / adapterConfigFile, configurationOf(network));
}

} // namespace statelens
