#pragma once

#include "text/added_tokens.h"
#include "text/subword_model.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>
#include <memory>

namespace statelens {

/// A role that has no token has an empty name.
struct SpecialNames {
    std::string begin;
    std::string end;
    std::string unknown;
    std::string padding;
    std::string mask;

    static SpecialNames ofBart() { return {"<s>", "</s>", "<unk>", "<pad>", "<mask>"}; }
    static SpecialNames ofT5() { return {"", "</s>", "<unk>", "<pad>", "<extra_id_0>"}; }
};

/// The parts of tokenizer.json that come before and after the model.
struct TokenizerPipeline {
    nlohmann::json normalizer;
    nlohmann::json preTokenizer;
    nlohmann::json postProcessor;
    nlohmann::json decoder;
};

/// BART and T5 have special tokens that their files need not name, and classes of their own in Transformers.
enum class TokenizerFamily { Bart, T5, Other };

/// All that a tokenizer's files say, whichever files they were.
struct TokenizerDefinition {
    std::unique_ptr<SubwordModel> model;
    TokenizerPipeline pipeline;
    TokenizerFamily family = TokenizerFamily::Other;
    std::vector<AddedToken> added;
    SpecialNames names;
    /// These ids, from config.json, serve where the names are empty.
    std::optional<TokenId> unnamedBegin;
    std::optional<TokenId> unnamedEnd;
    /// tokenizer_config.json and the files of chat templates are kept so that saving loses nothing.
    nlohmann::json config = nlohmann::json::object();
    std::map<std::filesystem::path, std::string> chatTemplates;
};

} // namespace statelens
