#include "text/byte_bpe.h"

#include "support/error.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>

#include <array>
#include <queue>

namespace statelens {
namespace {

constexpr TokenId noToken = -1;

/// Printable Latin-1 bytes stand for themselves; the others take the characters from U+0100 on.
std::array<std::string, 256> makeBytePieces() {
    std::array<std::string, 256> pieces;
    unsigned spare = 0x100;
    for (unsigned byte = 0; byte < pieces.size(); ++byte) {
        const bool printable = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        const unsigned code = printable ? byte : spare++;
        pieces[byte] =
            code < 0x80 ? std::string{static_cast<char>(code)}
                        : std::string{static_cast<char>(0xC0U | code >> 6U), static_cast<char>(0x80U | (code & 63U))};
    }
    return pieces;
}

std::uint64_t pairKey(TokenId left, TokenId right) {
    return static_cast<std::uint64_t>(left) << 32U | static_cast<std::uint32_t>(right);
}

class ByteBpe final : public SubwordModel {
public:
    explicit ByteBpe(BpeVocabulary vocabulary) : vocabulary_(std::move(vocabulary)) {
        ids_.reserve(size());
        for (std::size_t id = 0; id < size(); ++id) {
            if (!vocabulary_.pieces[id].empty()) {
                ids_.emplace(vocabulary_.pieces[id], id);
            }
        }
        for (unsigned byte = 0; byte < byteIds_.size(); ++byte) {
            byteIds_[byte] = find(bytePiece(byte)).value_or(noToken);
            bytes_.emplace(bytePiece(byte), static_cast<char>(byte));
        }
        std::size_t rank = 0;
        for (const auto& [left, right] : vocabulary_.merges) {
            merges_[pairKey(idOfMerged(left), idOfMerged(right))] = {rank++, idOfMerged(left + right)};
        }
    }

    std::string normalize(std::string_view text) const override { return std::string(text); }

    void encode(std::string_view normalized, TokenIds& ids) const override {
        const std::string text = addsPrefixSpace() ? withPrefixSpace(normalized) : std::string(normalized);
        for (const std::string_view word : splitBpeWords(text)) {
            cache_.append(word, ids, [this](std::string_view unseen) { return encodeWord(unseen); });
        }
    }

    std::string spell(TokenId id) const override {
        std::string bytes;
        for (std::string_view rest = vocabulary_.pieces[id]; !rest.empty();) {
            const auto byte = bytes_.find(firstCharacter(rest));
            if (byte == bytes_.end()) {
                return vocabulary_.pieces[id];
            }
            bytes += byte->second;
            rest.remove_prefix(byte->first.size());
        }
        return bytes;
    }

    bool addsPrefixSpace() const override { return vocabulary_.addPrefixSpace; }
    std::size_t size() const override { return vocabulary_.pieces.size(); }

    std::optional<TokenId> find(std::string_view piece) const override {
        const auto found = ids_.find(piece);
        return found == ids_.end() ? std::nullopt : std::optional(found->second);
    }

    void describe(nlohmann::json& tokenizer, nlohmann::json& config) const override {
        const nlohmann::json byteLevel = {
            {"type", "ByteLevel"}, {"add_prefix_space", addsPrefixSpace()}, {"trim_offsets", true}};
        tokenizer["pre_tokenizer"] = byteLevel;
        tokenizer["decoder"] = byteLevel;
        auto& model = tokenizer["model"] = {
            {"type", "BPE"}, {"vocab", nlohmann::json::object()}, {"merges", nlohmann::json::array()}};
        for (const auto& [piece, id] : ids_) {
            model["vocab"][piece] = id;
        }
        for (const auto& [left, right] : vocabulary_.merges) {
            model["merges"].push_back(std::string(left).append(" ").append(right));
        }
        config["tokenizer_class"] = "BartTokenizer";
        config["add_prefix_space"] = addsPrefixSpace();
    }

private:
    struct Merge {
        std::size_t rank;
        TokenId result;
    };

    TokenId idOfMerged(const std::string& piece) const {
        if (const auto id = find(piece)) {
            return *id;
        }
        throw Error(concat("a merge needs the piece '", piece, "', which is not in the vocabulary"));
    }

    /// Applies the merge of lowest rank, leftmost first, until none is left. The queue keeps long words from being
    /// quadratic.
    TokenIds encodeWord(std::string_view word) const {
        TokenIds symbols;
        for (const unsigned char byte : word) {
            if (byteIds_[byte] != noToken) {
                symbols.push_back(byteIds_[byte]);
            }
        }
        const std::size_t none = symbols.size();
        std::vector<std::size_t> next(none);
        std::vector<std::size_t> previous(none + 1, none);
        const auto mergeAt = [&](std::size_t left) -> const Merge* {
            if (left == none || symbols[left] == noToken || next[left] == none) {
                return nullptr;
            }
            const auto found = merges_.find(pairKey(symbols[left], symbols[next[left]]));
            return found == merges_.end() ? nullptr : &found->second;
        };

        using RankAndPosition = std::pair<std::size_t, std::size_t>;
        std::priority_queue<RankAndPosition, std::vector<RankAndPosition>, std::greater<>> queue;
        const auto offer = [&](std::size_t left) {
            if (const Merge* merge = mergeAt(left)) {
                queue.emplace(merge->rank, left);
            }
        };
        for (std::size_t position = 0; position < none; ++position) {
            next[position] = position + 1;
            previous[position + 1] = position;
            offer(position);
        }
        while (!queue.empty()) {
            const auto [rank, left] = queue.top();
            queue.pop();
            if (const Merge* merge = mergeAt(left); merge != nullptr && merge->rank == rank) {
                symbols[left] = merge->result;
                symbols[next[left]] = noToken;
                next[left] = next[next[left]];
                previous[next[left]] = left;
                offer(previous[left]);
                offer(left);
            }
        }
        std::erase(symbols, noToken);
        return symbols;
    }

    BpeVocabulary vocabulary_;
    StringMap<TokenId> ids_;
    StringMap<char> bytes_;
    std::array<TokenId, 256> byteIds_{};
    std::unordered_map<std::uint64_t, Merge> merges_;
    mutable WordCache cache_;
};

} // namespace

const std::string& bytePiece(unsigned char byte) {
    static const auto pieces = makeBytePieces();
    return pieces[byte];
}

std::vector<std::string_view> splitBpeWords(std::string_view text) {
    const std::string_view space = whiteSpaceClass;
    static const Pattern word(concat(R"('(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\p{L}\p{N})", space, "]+|[", space,
                                     "]+(?![^", space, "])|[", space, "]+"));
    return word.findAll(text);
}

std::string withPrefixSpace(std::string_view text) {
    return std::string(text.empty() || text.starts_with(' ') ? "" : " ").append(text);
}

std::unique_ptr<SubwordModel> makeByteBpe(BpeVocabulary vocabulary) {
    return std::make_unique<ByteBpe>(std::move(vocabulary));
}

} // namespace statelens
