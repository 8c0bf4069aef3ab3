#include "text/subword_tokenizer.h"

#include "support/error.h"
#include "text/normalizer.h"
#include "text/piece_decoder.h"
#include "text/post_processor.h"
#include "text/pre_tokenizer.h"
#include "text/tokenizer_saving.h"
#include "text/unicode.h"

#include <algorithm>
#include <map>

namespace statelens {
namespace {

class SubwordTokenizer final : public Tokenizer {
public:
    explicit SubwordTokenizer(TokenizerDefinition definition)
        : definition_(std::move(definition)), normalizer_(definition_.pipeline.normalizer),
          preTokenizer_(definition_.pipeline.preTokenizer), decoder_(definition_.pipeline.decoder),
          size_(model().size()) {
        // The tokenizers package finds the start by offsets into the original text, which we do not keep.
        if (preTokenizer_.marksOnlyTheStart() && !normalizer_.keepsStart()) {
            throw Error("the pre-tokenizer Metaspace is not supported with prepend_scheme = \"first\" after a "
                        "normalizer other than NFC");
        }
        for (const AddedToken& token : definition_.added) {
            add(token);
        }
        addNamedTokens();
        postProcessor_ = PostProcessor(definition_.pipeline.postProcessor, size_);
    }

    TokenIds encode(std::string_view text) const override {
        TokenIds ids = postProcessor_.leading;
        const TokenIds bare = encodeBare(text);
        ids.insert(ids.end(), bare.begin(), bare.end());
        ids.insert(ids.end(), postProcessor_.trailing.begin(), postProcessor_.trailing.end());
        return ids;
    }

    TokenIds encodeBare(std::string_view text) const override { return idsOf(text, true, Place::Start); }
    TokenIds encodePlain(std::string_view text) const override { return idsOf(text, false, Place::Start); }

    TokenIds encodeContinuation(std::string_view text) const override {
        return idsOf(text, false, Place::StartOfContinuation);
    }

    TokenIds leadingTokens() const override { return postProcessor_.leading; }

    std::string decode(std::span<const TokenId> ids) const override {
        PieceDecoder::Pieces pieces;
        for (const TokenId id : ids) {
            // A model's output layer can be wider than its vocabulary.
            if (!hasToken(id) || id == special_.begin || id == special_.end || id == special_.padding) {
                continue;
            }
            if (const auto token = added_.find(id); token != added_.end()) {
                // A normalized token stands for its normal form, which for Llama 2 includes the space before it.
                const AddedToken& added = token->second;
                pieces.push_back({added.normalized ? normalizer_.apply(added.content) : added.content, true});
            } else {
                pieces.push_back({model().piece(id)});
            }
        }
        std::string text = decoder_.decode(std::move(pieces));
        if (preTokenizer_.addsPrefixSpace() && text.starts_with(' ')) {
            text.erase(0, 1);
        }
        return text;
    }

    std::size_t size() const override { return size_; }
    SpecialTokens specialTokens() const override { return special_; }

    std::optional<TokenId> findSpecialToken(std::string_view text) const override {
        const auto found = addedIds_.find(text);
        return found == addedIds_.end() ? std::nullopt : std::optional(found->second);
    }

    TokenId addSpecialToken(std::string_view text) override { return add({validUtf8(text)}); }

    void save(const std::filesystem::path& folder) const override { saveTokenizerFiles(definition_, added_, folder); }

private:
    using Place = PreTokenizer::Place;

    const SubwordModel& model() const { return *definition_.model; }

    bool hasToken(TokenId id) const {
        if (id >= 0 && static_cast<std::size_t>(id) < model().size()) {
            return !model().piece(id).empty();
        }
        return added_.contains(id);
    }

    void addNamedTokens() {
        SpecialNames& names = definition_.names;
        special_.begin = fillRole(names.begin, definition_.unnamedBegin);
        const auto end = fillRole(names.end, definition_.unnamedEnd);
        if (!end) {
            throw Error("has no end token: tokenizer_config.json names no eos_token, and config.json gives no "
                        "eos_token_id that is in the vocabulary");
        }
        special_.end = *end;
        fillRole(names.unknown);
        special_.padding = fillRole(names.padding);
        special_.mask = fillRole(names.mask);
    }

    /// The token that has the name, or else the id. An ordinary piece that is given by its id gets no name, because a
    /// named token is sought in the text, which would change the ids of other words.
    std::optional<TokenId> fillRole(std::string& name, std::optional<TokenId> id = {}) {
        if (!name.empty()) {
            return add({name});
        }
        if (!id || !hasToken(*id)) {
            return std::nullopt;
        }
        if (const auto token = added_.find(*id); token != added_.end() && token->second.special) {
            name = token->second.content;
        }
        return id;
    }

    TokenId add(AddedToken token) {
        if (token.content.empty()) {
            throw Error("an added token is empty");
        }
        if (const auto known = addedIds_.find(token.content); known != addedIds_.end()) {
            return known->second;
        }
        const TokenId id = model().find(token.content).value_or(size_);
        size_ = std::max<std::size_t>(size_, id + 1);
        addedIds_.emplace(token.content, id);
        added_.emplace(id, token);
        if (token.normalized) {
            token.content = normalizer_.apply(token.content);
            inNormalizedText_.add(std::move(token), id);
        } else {
            inRawText_.add(std::move(token), id);
        }
        return id;
    }

    TokenIds idsOf(std::string_view bytes, bool findSpecial, Place place) const {
        const std::string text = validUtf8(bytes);
        TokenIds ids;
        for (const auto& raw : inRawText_.split(text, findSpecial)) {
            if (raw.id) {
                ids.push_back(*raw.id);
            } else {
                appendNormalized(normalizer_.apply(raw.text, place == Place::StartOfContinuation), findSpecial, place,
                                 ids);
            }
            place = Place::Later;
        }
        return ids;
    }

    void appendNormalized(std::string_view text, bool findSpecial, Place place, TokenIds& ids) const {
        for (const auto& segment : inNormalizedText_.split(text, findSpecial)) {
            if (segment.id) {
                ids.push_back(*segment.id);
            } else {
                for (const auto& word : preTokenizer_.split(segment.text, place)) {
                    model().encode(word.text, ids);
                }
            }
            place = Place::Later;
        }
    }

    TokenizerDefinition definition_;
    Normalizer normalizer_;
    PreTokenizer preTokenizer_;
    PostProcessor postProcessor_;
    PieceDecoder decoder_;
    SpecialTokens special_;
    std::size_t size_;
    std::map<TokenId, AddedToken> added_;
    StringMap<TokenId> addedIds_;
    AddedTokenFinder inRawText_;
    AddedTokenFinder inNormalizedText_;
};

} // namespace

std::unique_ptr<Tokenizer> makeSubwordTokenizer(TokenizerDefinition definition) {
    return std::make_unique<SubwordTokenizer>(std::move(definition));
}

} // namespace statelens
