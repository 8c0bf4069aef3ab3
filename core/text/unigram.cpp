#include "text/unigram.h"

#include "support/error.h"
#include "text/sentencepiece_format.h"
#include "text/tokenizer_part.h"

#include <nlohmann/json.hpp>
#include <sentencepiece_processor.h>

namespace statelens {
namespace {

using nlohmann::json;

class Unigram final : public SubwordModel {
public:
    explicit Unigram(UnigramVocabulary vocabulary) : vocabulary_(std::move(vocabulary)) {
        if (const auto status = splitter_.LoadFromSerializedProto(serializeSentencePieceModel(vocabulary_));
            !status.ok()) {
            throw Error(concat("SentencePiece refuses the vocabulary: ", status.message()));
        }
    }

    void encode(std::string_view word, TokenIds& ids) const override {
        cache_.append(word, ids, [this](std::string_view unseen) { return encodeWord(unseen); });
    }

    const std::string& piece(TokenId id) const override { return textOf(id); }
    std::size_t size() const override { return vocabulary_.pieces.size(); }

    std::optional<TokenId> find(std::string_view piece) const override {
        const TokenId id = splitter_.PieceToId(piece);
        return textOf(id) == piece ? std::optional(id) : std::nullopt;
    }

    json describe() const override {
        json pieces = json::array();
        for (const auto& [text, score] : vocabulary_.pieces) {
            pieces.push_back(json::array({text, score}));
        }
        return {{"type", "Unigram"}, {"unk_id", vocabulary_.unknown}, {"vocab", std::move(pieces)}};
    }

private:
    const std::string& textOf(TokenId id) const { return vocabulary_.pieces[id].text; }

    TokenIds encodeWord(std::string_view word) const {
        TokenIds ids = splitter_.EncodeAsIds(word);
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
    sentencepiece::SentencePieceProcessor splitter_;
    mutable WordCache cache_;
};

} // namespace

std::unique_ptr<SubwordModel> makeUnigram(UnigramVocabulary vocabulary) {
    return std::make_unique<Unigram>(std::move(vocabulary));
}

UnigramVocabulary unigramFromJson(const json& model) {
    const TokenizerPart part("model", model, "Unigram");
    part.allowOnly({"vocab", "unk_id", "byte_fallback"});
    if (part.flag("byte_fallback", false)) {
        part.refuseOption("byte_fallback");
    }
    UnigramVocabulary vocabulary{.unknown = wholeNumberIn(model.at("unk_id"))};
    for (const json& piece : model.at("vocab")) {
        vocabulary.pieces.push_back({piece.at(0).get<std::string>(), piece.at(1).get<double>()});
    }
    return vocabulary;
}

} // namespace statelens
