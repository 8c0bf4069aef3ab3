#include "support/files.h"
#include "support/json.h"
#include "support/text_file.h"
#include "text/bpe.h"
#include "text/character_map.h"
#include "text/sentencepiece_format.h"
#include "text/standard_pipelines.h"
#include "text/subword_tokenizer.h"
#include "text/tokenizer_part.h"
#include "text/unigram.h"

#include <map>

namespace statelens {
namespace fs = std::filesystem;
namespace {

using nlohmann::json;

constexpr const char* gpt2EndOfText = "<|endoftext|>";

/// Runs `read`, and blames the file for any failure that names none.
template <typename Read>
auto blaming(const fs::path& file, const Read& read) {
    try {
        return read();
    } catch (const json::exception& failure) {
        throw FileError(file, "is damaged or cut off: " + describe(failure).substr(0, 200));
    } catch (const FileError&) {
        throw;
    } catch (const Error& failure) {
        throw FileError(file, failure.what());
    }
}

void readIfPresent(const fs::path& file, const std::function<void(const json&)>& read) {
    if (fs::exists(file)) {
        blaming(file, [&] { read(parseDocument(readTextFile(file), file)); });
    }
}

AddedToken parseAddedToken(const json& token) {
    const bool special = token.value("special", false);
    return {.content = token.at("content").get<std::string>(),
            .special = special,
            .normalized = token.value("normalized", !special),
            .singleWord = token.value("single_word", false),
            .stripsLeft = token.value("lstrip", false),
            .stripsRight = token.value("rstrip", false)};
}

/// A special token is given as its text or as an object.
AddedToken parseSpecialToken(const json& value) {
    AddedToken token = value.is_string() ? AddedToken{value.get<std::string>()} : parseAddedToken(value);
    token.special = true;
    return token;
}

std::string textSetting(const json& settings, const char* key) {
    return settings.contains(key) && settings[key].is_string() ? settings[key].get<std::string>() : "";
}

/// Gathers a tokenizer from the files that Transformers has written over the years, with its order of precedence.
class TokenizerFiles {
public:
    explicit TokenizerFiles(fs::path folder) : folder_(std::move(folder)) {}

    std::unique_ptr<Tokenizer> load() {
        readIfPresent(folder_ / "config.json", [&](const json& config) { readModelConfig(config); });
        readIfPresent(folder_ / "tokenizer_config.json", [&](const json& config) { readConfig(config); });
        readChatTemplates();
        if (!configListsAdded_) {
            readIfPresent(folder_ / "special_tokens_map.json", [&](const json& map) { readSpecialTokens(map); });
            readIfPresent(folder_ / "added_tokens.json", [&](const json& tokens) { readAddedIds(tokens); });
        }
        if (fs::exists(folder_ / "tokenizer.json")) {
            readIfPresent(folder_ / "tokenizer.json", [&](const json& tokenizer) { readTokenizerJson(tokenizer); });
        } else if (const auto spiece = folder_ / "spiece.model"; fs::exists(spiece)) {
            blaming(spiece, [&] { readSentencePiece(spiece); });
        } else if (fs::exists(folder_ / "vocab.json")) {
            readVocabularyAndMerges();
        } else {
            throw FileError(folder_, "holds no tokenizer: expected tokenizer.json, spiece.model, or vocab.json with "
                                     "merges.txt");
        }
        const fs::path described = folder_ / "tokenizer.json";
        return blaming(fs::exists(described) ? described : folder_, [&] { return assemble(); });
    }

private:
    void readModelConfig(const json& config) {
        modelType_ = textSetting(config, "model_type");
        className_ = textSetting(config, "tokenizer_class");
        readSpecialIds(config);
    }

    /// A chat model lists every token that may end a reply, and the first is the end of a text.
    void readSpecialIds(const json& config) {
        const auto read = [&](const char* key, std::optional<TokenId>& id) {
            const json value = config.value(key, json());
            const json& first = value.is_array() && !value.empty() ? value.front() : value;
            if (first.is_number_integer()) {
                id = wholeNumberIn(first);
            }
        };
        read("bos_token_id", definition_.unnamedBegin);
        read("eos_token_id", definition_.unnamedEnd);
    }

    void readChatTemplates() {
        std::vector<fs::path> files{"chat_template.jinja"};
        const fs::path more = "additional_chat_templates";
        std::error_code absent;
        for (const auto& entry : fs::directory_iterator(folder_ / more, absent)) {
            files.push_back(more / entry.path().filename());
        }
        for (const fs::path& file : files) {
            if (file.extension() == ".jinja" && fs::is_regular_file(folder_ / file)) {
                definition_.chatTemplates[file] = readFile(folder_ / file);
            }
        }
    }

    void readConfig(const json& config) {
        definition_.config = config;
        if (const std::string name = textSetting(config, "tokenizer_class"); !name.empty()) {
            className_ = name;
        }
        readSpecialIds(config);
        addPrefixSpace_ = config.contains("add_prefix_space") && config["add_prefix_space"] == true;
        sentinels_ = config.value("extra_ids", sentinels_);
        if (sentinels_ < 0 || sentinels_ > 100'000) {
            throw Error("extra_ids is not between 0 and 100000");
        }
        readSpecialTokens(config);
        configListsAdded_ = config.contains("added_tokens_decoder");
        if (configListsAdded_) {
            for (const auto& [id, token] : config["added_tokens_decoder"].get_ref<const json::object_t&>()) {
                added_[wholeNumberIn(json::parse(id))] = parseAddedToken(token);
            }
        }
    }

    void readSpecialTokens(const json& settings) {
        for (const char* role : {"bos_token", "eos_token", "unk_token", "pad_token", "mask_token"}) {
            if (settings.contains(role) && !settings[role].is_null()) {
                named_[role] = special_.emplace_back(parseSpecialToken(settings[role])).content;
            }
        }
        for (const char* list : {"additional_special_tokens", "extra_special_tokens"}) {
            if (settings.contains(list)) {
                for (const json& token : settings[list]) {
                    special_.push_back(parseSpecialToken(token));
                }
            }
        }
    }

    void readAddedIds(const json& tokens) {
        for (const auto& [content, id] : tokens.get_ref<const json::object_t&>()) {
            const bool special = std::ranges::count(special_, content, &AddedToken::content) > 0;
            added_[wholeNumberIn(id)] = {.content = content, .special = special, .normalized = !special};
        }
    }

    /// BART's files often name no special tokens, which are then taken for granted. So it must be told from the rest.
    TokenizerFamily familyOfBpe(bool looksLikeBart) const {
        bool isBart = looksLikeBart;
        if (!modelType_.empty()) {
            isBart = isEncoderDecoder();
        } else if (!className_.empty()) {
            isBart = isOfClass("BartTokenizer") || isOfClass("RobertaTokenizer");
        }
        return isBart ? TokenizerFamily::Bart : TokenizerFamily::Other;
    }

    bool isEncoderDecoder() const { return modelType_ == "bart" || modelType_ == "t5"; }
    bool isOfClass(std::string_view name) const { return className_.starts_with(name); }

    void readTokenizerJson(const json& tokenizer) {
        // Older files do not state the model's type.
        const json& model = tokenizer.at("model");
        const char* olderType = model.contains("merges") ? "BPE" : model.at("vocab").is_array() ? "Unigram" : "";
        const TokenizerPart part("model", model, olderType);
        // "truncation" and "padding" record the last call before saving. Transformers sets them anew for each call.
        TokenizerPipeline pipeline{.normalizer = tokenizer.value("normalizer", json()),
                                   .preTokenizer = tokenizer.value("pre_tokenizer", json()),
                                   .postProcessor = tokenizer.value("post_processor", json()),
                                   .decoder = tokenizer.value("decoder", json())};
        if (part.type() == "BPE") {
            definition_.model = makeBpe(bpeFromJson(model));
            definition_.family = familyOfBpe(textSetting(pipeline.postProcessor, "type") == "RobertaProcessing");
            definition_.pipeline = std::move(pipeline);
        } else if (part.type() == "Unigram") {
            if (!modelType_.empty() && !isEncoderDecoder()) {
                throw Error(concat("the model Unigram is supported for T5, and not for \"", modelType_, "\""));
            }
            useUnigram(unigramFromJson(model), t5RulesOf(pipeline));
        } else {
            part.refuse();
        }

        // Transformers lets the list in BART's and T5's configuration win, which can differ in how <mask> strips.
        if (!configListsAdded_ || definition_.family == TokenizerFamily::Other) {
            for (const json& token : tokenizer.at("added_tokens")) {
                added_[wholeNumberIn(token.at("id"))] = parseAddedToken(token);
            }
        }
    }

    void useUnigram(UnigramVocabulary vocabulary, const std::string& rulesInBase64) {
        definition_.family = TokenizerFamily::T5;
        definition_.model = makeUnigram(std::move(vocabulary));
        definition_.pipeline = t5Pipeline(rulesInBase64);
        definition_.pipeline.postProcessor = tokenAfterText(*definition_.model, specialNames().end);
    }

    /// Without tokenizer.json nothing says how to split the text, and other families keep files of the same names,
    /// which would load and give wrong ids.
    void requireOneOf(std::initializer_list<std::string_view> types,
                      std::initializer_list<std::string_view> classes) const {
        if (!modelType_.empty() && std::ranges::count(types, modelType_) == 0) {
            throw FileError(folder_,
                            concat("the architecture \"", modelType_, "\" is not supported without tokenizer.json"));
        }
        if (!className_.empty() && std::ranges::none_of(classes, [&](auto name) { return isOfClass(name); })) {
            throw FileError(folder_, concat("the tokenizer ", className_, " is not supported without tokenizer.json"));
        }
    }

    void readSentencePiece(const fs::path& file) {
        requireOneOf({"bart", "t5"}, {"T5Tokenizer"});
        UnigramVocabulary vocabulary = parseSentencePieceModel(readFile(file));
        for (int number = sentinels_ - 1; number >= 0; --number) {
            vocabulary.pieces.push_back({sentinel(number)});
        }
        const std::string rules = CharacterMap::toBase64(vocabulary.characterMap);
        useUnigram(std::move(vocabulary), rules);
    }

    void readVocabularyAndMerges() {
        requireOneOf({"bart", "t5", "gpt2"}, {"BartTokenizer", "RobertaTokenizer", "GPT2Tokenizer"});
        BpeVocabulary vocabulary;
        readIfPresent(folder_ / "vocab.json", [&](const json& ids) { vocabulary.pieces = piecesById(ids); });
        const fs::path file = folder_ / "merges.txt";
        const std::string text = readTextFile(file);
        for (const Line& line : nonBlankLines(text)) {
            try {
                if (!line.text.starts_with("#version")) {
                    vocabulary.merges.push_back(parseMerge(line.text));
                }
            } catch (const Error& failure) {
                throw FileError(file, line.number, failure.what());
            }
        }
        definition_.model = blaming(file, [&] { return makeBpe(std::move(vocabulary)); });
        const SubwordModel& model = *definition_.model;
        const bool hasEndOfText = model.find(gpt2EndOfText).has_value();
        definition_.family = familyOfBpe(!hasEndOfText);
        definition_.pipeline = byteLevelPipeline(addPrefixSpace_);
        if (hasEndOfText && definition_.family == TokenizerFamily::Other) {
            named_.try_emplace("bos_token", gpt2EndOfText);
            named_.try_emplace("eos_token", gpt2EndOfText);
        }
        blaming(folder_ / "vocab.json", [&] {
            if (definition_.family == TokenizerFamily::Bart) {
                definition_.pipeline.postProcessor = tokensAroundText(model, specialNames(), addPrefixSpace_);
            } else if (definition_.config.value("add_bos_token", json()) == true) {
                definition_.pipeline.postProcessor = tokenBeforeText(model, specialNames().begin);
            }
        });
    }

    SpecialNames specialNames() const {
        SpecialNames names;
        if (definition_.family == TokenizerFamily::Bart) {
            names = SpecialNames::ofBart();
        } else if (definition_.family == TokenizerFamily::T5) {
            names = SpecialNames::ofT5();
        }
        const auto rename = [&](const std::string& role, std::string& name) {
            if (const auto given = named_.find(role); given != named_.end()) {
                name = given->second;
            }
        };
        rename("eos_token", names.end);
        rename("unk_token", names.unknown);
        rename("pad_token", names.padding);
        if (definition_.family != TokenizerFamily::T5) {
            rename("bos_token", names.begin);
            rename("mask_token", names.mask);
        } else if (sentinels_ == 0) {
            names.mask = names.unknown;
        }
        return names;
    }

    std::unique_ptr<Tokenizer> assemble() {
        definition_.names = specialNames();
        std::vector<AddedToken>& added = definition_.added;
        for (const auto& [id, token] : added_) {
            added.push_back(token);
        }
        added.insert(added.end(), special_.begin(), special_.end());
        if (definition_.family == TokenizerFamily::T5) {
            definition_.unnamedBegin.reset();
            for (int number = 0; number < sentinels_; ++number) {
                added.push_back({sentinel(number)});
            }
        }
        return makeSubwordTokenizer(std::move(definition_));
    }

    static std::string sentinel(int number) { return concat("<extra_id_", number, ">"); }

    fs::path folder_;
    TokenizerDefinition definition_;
    std::string modelType_; ///< empty if no file states it
    std::string className_; ///< empty if no file states it
    bool addPrefixSpace_ = false;
    bool configListsAdded_ = false;
    int sentinels_ = 100;
    std::map<std::string, std::string> named_; ///< by role, such as "eos_token"
    std::vector<AddedToken> special_;
    std::map<std::int64_t, AddedToken> added_; ///< by stated id
};

} // namespace

std::unique_ptr<Tokenizer> loadTokenizer(const fs::path& folder) {
    return TokenizerFiles(folder).load();
}

} // namespace statelens
