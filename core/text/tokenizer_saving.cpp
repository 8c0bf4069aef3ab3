#include "text/tokenizer_saving.h"

#include "support/files.h"

#include <algorithm>

namespace statelens {
namespace {

using nlohmann::json;

json describeAddedToken(const AddedToken& token) {
    return {{"content", token.content},        {"special", token.special},   {"normalized", token.normalized},
            {"single_word", token.singleWord}, {"lstrip", token.stripsLeft}, {"rstrip", token.stripsRight}};
}

bool isPartOfType(const json& part, const char* type) {
    return part.is_object() && part.value("type", "") == type;
}

/// A family's class in Transformers builds its own pipeline and passes over the file's. So it is named only where
/// the two agree, and otherwise the generic class is, which follows the file.
const char* savedClassName(const TokenizerDefinition& definition) {
    if (definition.family == TokenizerFamily::T5) {
        return "T5Tokenizer";
    }
    const TokenizerPipeline& pipeline = definition.pipeline;
    const bool isPlainBart = definition.family == TokenizerFamily::Bart && pipeline.normalizer.is_null() &&
                             isPartOfType(pipeline.preTokenizer, "ByteLevel") &&
                             pipeline.preTokenizer.value("use_regex", true) &&
                             isPartOfType(pipeline.postProcessor, "RobertaProcessing");
    return isPlainBart ? "BartTokenizer" : "PreTrainedTokenizerFast";
}

/// An adapter's folder has no config.json, so the tokens that came from there are recorded too.
void recordSpecialTokens(const TokenizerDefinition& definition, json& config) {
    const auto record = [&](const std::string& role, const std::string& name, std::optional<TokenId> id = {}) {
        if (!name.empty()) {
            config[role] = name;
        } else if (id) {
            config[role + "_id"] = *id;
        }
    };
    const SpecialNames& names = definition.names;
    record("bos_token", names.begin, definition.unnamedBegin);
    record("eos_token", names.end, definition.unnamedEnd);
    record("unk_token", names.unknown);
    record("pad_token", names.padding);
    if (definition.family != TokenizerFamily::T5) {
        record("mask_token", names.mask);
    }
    if (definition.family == TokenizerFamily::Bart) {
        record("cls_token", names.begin);
        record("sep_token", names.end);
    }
}

json savedConfig(const TokenizerDefinition& definition, const std::map<TokenId, AddedToken>& added) {
    json config = definition.config;
    config["tokenizer_class"] = savedClassName(definition);
    // It names Python files, which are not copied.
    config.erase("auto_map");
    recordSpecialTokens(definition, config);
    if (isPartOfType(definition.pipeline.preTokenizer, "ByteLevel")) {
        config["add_prefix_space"] = definition.pipeline.preTokenizer.value("add_prefix_space", true);
    }
    if (definition.family == TokenizerFamily::T5) {
        config["extra_ids"] = std::ranges::count_if(
            added, [](const auto& entry) { return entry.second.content.starts_with("<extra_id_"); });
    }
    if (config.contains("added_tokens_decoder")) {
        json& listed = config["added_tokens_decoder"] = json::object();
        for (const auto& [id, token] : added) {
            listed[std::to_string(id)] = describeAddedToken(token);
        }
    }
    return config;
}

} // namespace

void saveTokenizerFiles(const TokenizerDefinition& definition, const std::map<TokenId, AddedToken>& added,
                        const std::filesystem::path& folder) {
    json tokenizer = {{"version", "1.0"},
                      {"added_tokens", json::array()},
                      {"normalizer", definition.pipeline.normalizer},
                      {"pre_tokenizer", definition.pipeline.preTokenizer},
                      {"post_processor", definition.pipeline.postProcessor},
                      {"decoder", definition.pipeline.decoder}};
    tokenizer["model"] = definition.model->describe();
    for (const auto& [id, token] : added) {
        json described = describeAddedToken(token);
        described["id"] = id;
        tokenizer["added_tokens"].push_back(std::move(described));
    }
    for (const auto& [file, content] : definition.chatTemplates) {
        writeFileAtomically(folder / file, content);
    }
    writeFileAtomically(folder / "tokenizer_config.json", savedConfig(definition, added).dump(2) + '\n');
    writeFileAtomically(folder / "tokenizer.json", tokenizer.dump() + '\n');
}

} // namespace statelens
