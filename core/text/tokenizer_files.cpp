#include "support/files.h"
#include "support/json.h"
#include "support/text_file.h"
#include "text/byte_bpe.h"
#include "text/sentencepiece_format.h"
#include "text/subword_tokenizer.h"
#include "text/unigram.h"

#include <map>

namespace statelens {
namespace fs = std::filesystem;
namespace {

using nlohmann::json;

constexpr std::int64_t maxTokenId = 5'000'000;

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
        blaming(file, [&] { read(json::parse(readTextFile(file))); });
    }
}

std::vector<std::string> piecesById(const json& vocabulary) {
    std::vector<std::string> pieces;
    for (const auto& [piece, number] : vocabulary.get_ref<const json::object_t&>()) {
        const auto id = number.get<std::int64_t>();
        if (id < 0 || id > maxTokenId) {
            throw Error(concat("the id ", id, " is not between 0 and ", maxTokenId));
        }
        pieces.resize(std::max<std::size_t>(pieces.size(), id + 1));
        pieces[id] = piece;
    }
    return pieces;
}

std::pair<std::string, std::string> parseMerge(std::string_view text) {
    const auto pieces = split(text, " ");
    if (pieces.size() != 2) {
        throw Error(concat("the merge '", text.substr(0, 80), "' is not two pieces with a space between them"));
    }
    return {std::string(pieces[0]), std::string(pieces[1])};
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

/// Other families keep files of the same names, which would load and give wrong ids.
void requireKnownFamily(const json& config) {
    const auto setting = [&](const char* key, const char* fallback) {
        return config.contains(key) && config[key].is_string() ? config[key].get<std::string>() : fallback;
    };
    if (const std::string type = setting("model_type", "bart"); type != "bart" && type != "t5") {
        throw Error(concat("the architecture \"", type, "\" is not supported; StateLens runs BART and T5"));
    }
    const std::string name = setting("tokenizer_class", "BartTokenizer");
    if (!name.starts_with("BartTokenizer") && !name.starts_with("RobertaTokenizer") &&
        !name.starts_with("T5Tokenizer")) {
        throw Error(concat("the tokenizer ", name, " is not supported; StateLens reads those of BART and T5"));
    }
}

/// Gathers a tokenizer from the files that Transformers has written over the years, with its order of precedence.
class TokenizerFiles {
public:
    explicit TokenizerFiles(fs::path folder) : folder_(std::move(folder)) {}

    std::unique_ptr<Tokenizer> load() {
        readIfPresent(folder_ / "config.json", requireKnownFamily);
        readIfPresent(folder_ / "tokenizer_config.json", [&](const json& config) { readConfig(config); });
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
        return blaming(folder_, [&] { return assemble(); });
    }

private:
    void readConfig(const json& config) {
        requireKnownFamily(config);
        addPrefixSpace_ = config.contains("add_prefix_space") && config["add_prefix_space"] == true;
        sentinels_ = config.value("extra_ids", sentinels_);
        if (sentinels_ < 0 || sentinels_ > 100'000) {
            throw Error("extra_ids is not between 0 and 100000");
        }
        readSpecialTokens(config);
        configListsAdded_ = config.contains("added_tokens_decoder");
        if (configListsAdded_) {
            for (const auto& [id, token] : config["added_tokens_decoder"].get_ref<const json::object_t&>()) {
                added_[json::parse(id).get<std::int64_t>()] = parseAddedToken(token);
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
            added_[id.get<std::int64_t>()] = {.content = content, .special = special, .normalized = !special};
        }
    }

    void readTokenizerJson(const json& tokenizer) {
        if (!configListsAdded_) {
            for (const json& token : tokenizer.at("added_tokens")) {
                added_[token.at("id").get<std::int64_t>()] = parseAddedToken(token);
            }
        }
        // Older files do not state the model's type.
        const json& model = tokenizer.at("model");
        if (model.at("vocab").is_array()) {
            isT5_ = true;
            model_ = makeUnigram(unigramFromJson(tokenizer));
        } else if (model.contains("merges")) {
            BpeVocabulary vocabulary{.pieces = piecesById(model["vocab"]), .addPrefixSpace = addPrefixSpace_};
            for (const json& merge : model["merges"]) {
                vocabulary.merges.push_back(merge.is_string() ? parseMerge(merge.get<std::string>())
                                                              : merge.get<std::pair<std::string, std::string>>());
            }
            model_ = makeByteBpe(std::move(vocabulary));
        } else {
            throw Error("is neither BART's tokenizer (byte-level BPE) nor T5's (unigram)");
        }
    }

    void readSentencePiece(const fs::path& file) {
        UnigramVocabulary vocabulary = parseSentencePieceModel(readFile(file));
        for (int number = sentinels_ - 1; number >= 0; --number) {
            vocabulary.pieces.push_back({sentinel(number)});
        }
        isT5_ = true;
        model_ = makeUnigram(std::move(vocabulary));
    }

    void readVocabularyAndMerges() {
        BpeVocabulary vocabulary{.addPrefixSpace = addPrefixSpace_};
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
        model_ = blaming(file, [&] { return makeByteBpe(std::move(vocabulary)); });
    }

    std::unique_ptr<Tokenizer> assemble() {
        SpecialNames names = isT5_ ? SpecialNames::ofT5() : SpecialNames::ofBart();
        const auto rename = [&](const std::string& role, std::string& name) {
            name = named_.try_emplace(role, name).first->second;
        };
        rename("eos_token", names.end);
        rename("unk_token", names.unknown);
        rename("pad_token", names.padding);

        std::vector<AddedToken> added;
        for (const auto& [id, token] : added_) {
            added.push_back(token);
        }
        added.insert(added.end(), special_.begin(), special_.end());
        if (isT5_) {
            for (int number = 0; number < sentinels_; ++number) {
                added.push_back({sentinel(number)});
            }
            if (sentinels_ == 0) {
                names.mask.clear();
            }
        } else {
            rename("bos_token", names.begin);
            rename("mask_token", names.mask);
        }
        return makeSubwordTokenizer(std::move(model_), names, added);
    }

    static std::string sentinel(int number) { return concat("<extra_id_", number, ">"); }

    fs::path folder_;
    std::unique_ptr<SubwordModel> model_;
    bool isT5_ = false;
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
