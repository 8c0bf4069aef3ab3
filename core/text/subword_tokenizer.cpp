#include "text/subword_tokenizer.h"

#include "support/error.h"
#include "support/files.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace statelens {
namespace {

using nlohmann::json;

class SubwordTokenizer final : public Tokenizer {
public:
    SubwordTokenizer(std::unique_ptr<SubwordModel> model, SpecialNames names, const std::vector<AddedToken>& added)
        : model_(std::move(model)), names_(std::move(names)), size_(model_->size()) {
        for (const AddedToken& token : added) {
            add(token);
        }
        if (!names_.begin.empty()) {
            special_.begin = add({names_.begin});
        }
        special_.end = add({names_.end});
        const TokenId unknown = add({names_.unknown});
        special_.padding = add({names_.padding});
        special_.mask = names_.mask.empty() ? unknown : add({names_.mask});
    }

    TokenIds encode(std::string_view text) const override {
        TokenIds ids;
        if (special_.begin) {
            ids.push_back(*special_.begin);
        }
        append(text, true, ids);
        ids.push_back(special_.end);
        return ids;
    }

    TokenIds encodePlain(std::string_view text) const override {
        TokenIds ids;
        append(text, false, ids);
        return ids;
    }

    std::string decode(std::span<const TokenId> ids) const override {
        std::string bytes;
        for (const TokenId id : ids) {
            // A model's output layer can be wider than its vocabulary.
            const bool known = id >= 0 && static_cast<std::size_t>(id) < size_;
            if (known && id != special_.begin && id != special_.end && id != special_.padding) {
                const auto token = added_.find(id);
                bytes += token == added_.end() ? model_->spell(id) : token->second.content;
            }
        }
        const bool hasPrefixSpace = model_->addsPrefixSpace() && bytes.starts_with(' ');
        return validUtf8(std::string_view(bytes).substr(hasPrefixSpace ? 1 : 0));
    }

    std::size_t size() const override { return size_; }
    SpecialTokens specialTokens() const override { return special_; }

    std::optional<TokenId> findSpecialToken(std::string_view text) const override {
        const auto found = addedIds_.find(text);
        return found == addedIds_.end() ? std::nullopt : std::optional(found->second);
    }

    TokenId addSpecialToken(std::string_view text) override { return add({validUtf8(text)}); }

    void save(const std::filesystem::path& folder) const override {
        json tokenizer = {{"version", "1.0"}, {"added_tokens", describeAdded()}, {"post_processor", describeFrame()}};
        json config = {{"eos_token", names_.end}, {"unk_token", names_.unknown}, {"pad_token", names_.padding}};
        if (special_.begin) {
            config.update({{"bos_token", names_.begin},
                           {"cls_token", names_.begin},
                           {"sep_token", names_.end},
                           {"mask_token", names_.mask}});
        }
        model_->describe(tokenizer, config);
        writeFileAtomically(folder / "tokenizer_config.json", config.dump(2) + '\n');
        writeFileAtomically(folder / "tokenizer.json", tokenizer.dump() + '\n');
    }

private:
    TokenId add(AddedToken token) {
        if (token.content.empty()) {
            throw Error("an added token is empty");
        }
        if (const auto known = addedIds_.find(token.content); known != addedIds_.end()) {
            return known->second;
        }
        const TokenId id = model_->find(token.content).value_or(size_);
        size_ = std::max<std::size_t>(size_, id + 1);
        addedIds_.emplace(token.content, id);
        added_.emplace(id, token);
        if (token.normalized) {
            token.content = model_->normalize(token.content);
            inNormalizedText_.add(std::move(token), id);
        } else {
            inRawText_.add(std::move(token), id);
        }
        return id;
    }

    void append(std::string_view bytes, bool findSpecial, TokenIds& ids) const {
        const std::string text = validUtf8(bytes);
        for (const auto& raw : inRawText_.split(text, findSpecial)) {
            if (raw.id) {
                ids.push_back(*raw.id);
                continue;
            }
            const std::string normalized = model_->normalize(raw.text);
            for (const auto& segment : inNormalizedText_.split(normalized, findSpecial)) {
                if (segment.id) {
                    ids.push_back(*segment.id);
                } else {
                    model_->encode(segment.text, ids);
                }
            }
        }
    }

    json describeAdded() const {
        json tokens = json::array();
        for (const auto& [id, token] : added_) {
            tokens.push_back({{"id", id},
                              {"content", token.content},
                              {"special", token.special},
                              {"normalized", token.normalized},
                              {"single_word", token.singleWord},
                              {"lstrip", token.stripsLeft},
                              {"rstrip", token.stripsRight}});
        }
        return tokens;
    }

    /// Where the begin and end tokens go.
    json describeFrame() const {
        if (special_.begin) {
            return {{"type", "RobertaProcessing"},
                    {"cls", json::array({names_.begin, *special_.begin})},
                    {"sep", json::array({names_.end, special_.end})},
                    {"trim_offsets", true},
                    {"add_prefix_space", model_->addsPrefixSpace()}};
        }
        const auto part = [](const char* kind, const std::string& id) {
            return json{{kind, {{"id", id}, {"type_id", 0}}}};
        };
        const json end = part("SpecialToken", names_.end);
        const json endToken = {
            {"id", names_.end}, {"ids", json::array({special_.end})}, {"tokens", json::array({names_.end})}};
        return {{"type", "TemplateProcessing"},
                {"single", json::array({part("Sequence", "A"), end})},
                {"pair", json::array({part("Sequence", "A"), end, part("Sequence", "B"), end})},
                {"special_tokens", {{names_.end, endToken}}}};
    }

    std::unique_ptr<SubwordModel> model_;
    SpecialNames names_;
    SpecialTokens special_;
    std::size_t size_;
    std::map<TokenId, AddedToken> added_;
    StringMap<TokenId> addedIds_;
    AddedTokenFinder inRawText_;
    AddedTokenFinder inNormalizedText_;
};

} // namespace

std::unique_ptr<Tokenizer> makeSubwordTokenizer(std::unique_ptr<SubwordModel> model, const SpecialNames& names,
                                                const std::vector<AddedToken>& added) {
    return std::make_unique<SubwordTokenizer>(std::move(model), names, added);
}

} // namespace statelens
