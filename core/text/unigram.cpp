#include "text/unigram.h"

#include "support/error.h"
#include "text/character_map.h"
#include "text/sentencepiece_format.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>
#include <openssl/evp.h>
#include <sentencepiece_processor.h>

#include <algorithm>

namespace statelens {
namespace {

using nlohmann::json;

constexpr std::string_view spaceMark = "\u2581";

std::string toBase64(const std::string& bytes) {
    std::string text(bytes.size() / 3 * 4 + 5, '\0');
    text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                                reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
    return text;
}

std::string fromBase64(const std::string& text) {
    std::string bytes(text.size(), '\0');
    const int length =
        EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                        reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
    const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
    if (length < padding) {
        throw Error("the normalisation rules are not Base64");
    }
    bytes.resize(length - padding);
    return bytes;
}

class Unigram final : public SubwordModel {
public:
    explicit Unigram(UnigramVocabulary vocabulary)
        : vocabulary_(std::move(vocabulary)), characterMap_(vocabulary_.characterMap) {
        if (const auto status = splitter_.LoadFromSerializedProto(serializeSentencePieceModel(vocabulary_));
            !status.ok()) {
            throw Error(concat("SentencePiece refuses the vocabulary: ", status.message()));
        }
    }

    std::string normalize(std::string_view text) const override { return characterMap_.apply(text); }

    void encode(std::string_view normalized, TokenIds& ids) const override {
        static const Pattern words(concat(spaceMark, "?[^", spaceMark, whiteSpaceClass, "]*"));
        for (const std::string_view word : words.findAll(normalized)) {
            cache_.append(word, ids, [this](std::string_view unseen) { return encodeWord(unseen); });
        }
    }

    std::string spell(TokenId id) const override {
        const std::string& piece = textOf(id);
        return piece.starts_with(spaceMark) ? std::string(piece).replace(0, spaceMark.size(), 1, ' ') : piece;
    }

    bool addsPrefixSpace() const override { return true; }
    std::size_t size() const override { return vocabulary_.pieces.size(); }

    std::optional<TokenId> find(std::string_view piece) const override {
        const TokenId id = splitter_.PieceToId(piece);
        return textOf(id) == piece ? std::optional(id) : std::nullopt;
    }

    void describe(json& tokenizer, json& config) const override {
        const json metaspace = {
            {"type", "Metaspace"}, {"replacement", spaceMark}, {"prepend_scheme", "always"}, {"split", true}};
        if (!vocabulary_.characterMap.empty()) {
            tokenizer["normalizer"] = {{"type", "Precompiled"},
                                       {"precompiled_charsmap", toBase64(vocabulary_.characterMap)}};
        }
        tokenizer["pre_tokenizer"] = {{"type", "Sequence"},
                                      {"pretokenizers", json::array({{{"type", "WhitespaceSplit"}}, metaspace})}};
        tokenizer["decoder"] = metaspace;
        json pieces = json::array();
        for (const auto& [text, score] : vocabulary_.pieces) {
            pieces.push_back(json::array({text, score}));
        }
        tokenizer["model"] = {{"type", "Unigram"}, {"unk_id", vocabulary_.unknown}, {"vocab", std::move(pieces)}};
        config["tokenizer_class"] = "T5Tokenizer";
        config["extra_ids"] = std::ranges::count_if(tokenizer["added_tokens"], [](const json& token) {
            return token["content"].get<std::string>().starts_with("<extra_id_");
        });
    }

private:
    const std::string& textOf(TokenId id) const { return vocabulary_.pieces[id].text; }

    TokenIds encodeWord(std::string_view word) const {
        TokenIds ids = splitter_.EncodeAsIds(std::string(word.starts_with(spaceMark) ? "" : spaceMark).append(word));
        // "000" is as likely as "0" "00" or as "00" "0". The library's choice hangs on rounding; Transformers sums
        // exactly, and always puts the longer piece last.
        for (std::size_t last = 1; last < ids.size(); ++last) {
            for (std::size_t right = last; right > 0 && shouldSwap(ids[right - 1], ids[right]); --right) {
                std::swap(ids[right - 1], ids[right]);
            }
        }
        return ids;
    }

    bool shouldSwap(TokenId leftId, TokenId rightId) const {
        const std::string& left = textOf(leftId);
        const std::string& right = textOf(rightId);
        return left.size() > right.size() && left + right == right + left;
    }

    UnigramVocabulary vocabulary_;
    CharacterMap characterMap_;
    sentencepiece::SentencePieceProcessor splitter_;
    mutable WordCache cache_;
};

} // namespace

std::unique_ptr<SubwordModel> makeUnigram(UnigramVocabulary vocabulary) {
    return std::make_unique<Unigram>(std::move(vocabulary));
}

UnigramVocabulary unigramFromJson(const json& tokenizer) {
    const json& model = tokenizer.at("model");
    UnigramVocabulary vocabulary{.unknown = model.at("unk_id").get<TokenId>()};
    for (const json& piece : model.at("vocab")) {
        vocabulary.pieces.push_back({piece.at(0).get<std::string>(), piece.at(1).get<double>()});
    }
    // Transformers takes these rules from the file, and no other step of its normaliser.
    const auto takeRules = [&](const json& step) {
        if (step.contains("precompiled_charsmap") && step["precompiled_charsmap"].is_string()) {
            vocabulary.characterMap = fromBase64(step["precompiled_charsmap"].get<std::string>());
        }
    };
    if (const auto normalizer = tokenizer.find("normalizer"); normalizer != tokenizer.end()) {
        takeRules(*normalizer);
        if (normalizer->contains("normalizers")) {
            std::ranges::for_each(normalizer->at("normalizers"), takeRules);
        }
    }
    return vocabulary;
}

} // namespace statelens
