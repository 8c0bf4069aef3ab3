#include "text/bpe.h"

#include "support/error.h"
#include "text/tokenizer_part.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <queue>

namespace statelens {
namespace {

using nlohmann::json;

constexpr TokenId noToken = -1;
constexpr std::int64_t maxTokenId = 5'000'000;

std::string fallbackPiece(unsigned byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    return {'<', '0', 'x', digits[byte / 16], digits[byte % 16], '>'};
}

std::uint64_t pairKey(TokenId left, TokenId right) {
    return static_cast<std::uint64_t>(left) << 32U | static_cast<std::uint32_t>(right);
}

class Bpe final : public SubwordModel {
public:
    explicit Bpe(BpeVocabulary vocabulary) : vocabulary_(std::move(vocabulary)) {
        ids_.reserve(size());
        for (std::size_t id = 0; id < size(); ++id) {
            if (!vocabulary_.pieces[id].empty()) {
                ids_.emplace(vocabulary_.pieces[id], id);
            }
        }
        for (unsigned byte = 0; byte < fallbackIds_.size(); ++byte) {
            fallbackIds_[byte] = vocabulary_.fallsBackOnBytes ? find(fallbackPiece(byte)).value_or(noToken) : noToken;
        }
        if (vocabulary_.unknown) {
            unknown_ = neededId("unk_token", *vocabulary_.unknown);
        }
        merges_.reserve(vocabulary_.merges.size());
        std::size_t rank = 0;
        for (const auto& [left, right] : vocabulary_.merges) {
            const auto key = pairKey(neededId("a merge", left), neededId("a merge", right));
            merges_[key] = {rank++, neededId("a merge", left + right)};
        }
    }

    void encode(std::string_view word, TokenIds& ids) const override {
        cache_.append(word, ids, [this](std::string_view unseen) { return encodeWord(unseen); });
    }

    const std::string& piece(TokenId id) const override { return vocabulary_.pieces[id]; }
    std::size_t size() const override { return vocabulary_.pieces.size(); }

    std::optional<TokenId> find(std::string_view piece) const override {
        const auto found = ids_.find(piece);
        return found == ids_.end() ? std::nullopt : std::optional(found->second);
    }

    json describe() const override {
        json model = {{"type", "BPE"},
                      {"unk_token", vocabulary_.unknown ? json(*vocabulary_.unknown) : json()},
                      {"fuse_unk", vocabulary_.fusesUnknown},
                      {"byte_fallback", vocabulary_.fallsBackOnBytes},
                      {"ignore_merges", vocabulary_.ignoresMerges}};
        json& pieces = model["vocab"] = json::object();
        for (const auto& [piece, id] : ids_) {
            pieces[std::string(piece)] = id;
        }
        // Older releases of the tokenizers package read merges only as strings, which cannot hold a space in a piece.
        const bool needsPairs = std::ranges::any_of(vocabulary_.merges, [](const auto& merge) {
            return contains(merge.first, " ") || contains(merge.second, " ");
        });
        json& merges = model["merges"] = json::array();
        for (const auto& [left, right] : vocabulary_.merges) {
            merges.push_back(needsPairs ? json::array({left, right})
                                        : json(std::string(left).append(" ").append(right)));
        }
        return model;
    }

private:
    struct Merge {
        std::size_t rank;
        TokenId result;
    };

    TokenId neededId(std::string_view user, std::string_view piece) const {
        if (const auto id = find(piece)) {
            return *id;
        }
        throw Error(concat(user, " needs the piece '", piece, "', which is not in the vocabulary"));
    }

    TokenIds encodeWord(std::string_view word) const {
        if (const auto whole = vocabulary_.ignoresMerges ? find(word) : std::nullopt) {
            return {*whole};
        }
        return merged(symbolsOf(word));
    }

    /// An unknown token is held back until the next known character, even past fallback bytes, because the tokenizers
    /// package orders them so.
    TokenIds symbolsOf(std::string_view word) const {
        TokenIds symbols;
        bool holdsUnknown = false;
        const auto releaseUnknown = [&] {
            if (std::exchange(holdsUnknown, false)) {
                symbols.push_back(unknown_);
            }
        };
        const auto hasFallback = [&](unsigned char byte) { return fallbackIds_[byte] != noToken; };
        while (!word.empty()) {
            const std::string_view character = firstCharacter(word);
            word.remove_prefix(character.size());
            if (const auto id = find(character)) {
                releaseUnknown();
                symbols.push_back(*id);
            } else if (std::ranges::all_of(character, hasFallback)) {
                for (const unsigned char byte : character) {
                    symbols.push_back(fallbackIds_[byte]);
                }
            } else if (unknown_ != noToken) {
                if (!vocabulary_.fusesUnknown) {
                    releaseUnknown();
                }
                holdsUnknown = true;
            }
        }
        releaseUnknown();
        return symbols;
    }

    /// Applies the merge of lowest rank, leftmost first, until none is left. The queue keeps long words from being
    /// quadratic.
    TokenIds merged(TokenIds symbols) const {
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
    std::unordered_map<std::string_view, TokenId> ids_; ///< The keys point into the vocabulary.
    std::array<TokenId, 256> fallbackIds_{};
    TokenId unknown_ = noToken;
    std::unordered_map<std::uint64_t, Merge> merges_;
    mutable WordCache cache_;
};

} // namespace

std::unique_ptr<SubwordModel> makeBpe(BpeVocabulary vocabulary) {
    return std::make_unique<Bpe>(std::move(vocabulary));
}

BpeVocabulary bpeFromJson(const json& model) {
    const TokenizerPart part("model", model, "BPE");
    part.allowOnly({"vocab", "merges", "unk_token", "fuse_unk", "byte_fallback", "ignore_merges", "dropout",
                    "continuing_subword_prefix", "end_of_word_suffix"});
    if (!part["dropout"].is_null() && part["dropout"] != 0) {
        part.refuseOption("dropout");
    }
    for (const char* affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
        if (!part[affix].is_null() && !part.text(affix).empty()) {
            part.refuseOption(affix);
        }
    }
    BpeVocabulary vocabulary{.pieces = piecesById(model.at("vocab")),
                             .fusesUnknown = part.flag("fuse_unk", false),
                             .fallsBackOnBytes = part.flag("byte_fallback", false),
                             .ignoresMerges = part.flag("ignore_merges", false)};
    if (!part["unk_token"].is_null()) {
        vocabulary.unknown = part.text("unk_token");
    }
    vocabulary.merges.reserve(model.at("merges").size());
    for (const json& merge : model["merges"]) {
        vocabulary.merges.push_back(merge.is_string() ? parseMerge(merge.get_ref<const std::string&>())
                                                      : merge.get<std::pair<std::string, std::string>>());
    }
    return vocabulary;
}

std::vector<std::string> piecesById(const json& vocabulary) {
    std::vector<std::string> pieces;
    for (const auto& [piece, number] : vocabulary.get_ref<const json::object_t&>()) {
        const auto id = wholeNumberIn(number);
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

std::optional<unsigned char> byteOfFallbackPiece(std::string_view piece) {
    if (piece.size() != 6 || !piece.starts_with("<0x") || !piece.ends_with('>')) {
        return std::nullopt;
    }
    unsigned char byte = 0;
    const char* end = &piece.back();
    return std::from_chars(piece.data() + 3, end, byte, 16).ptr == end ? std::optional(byte) : std::nullopt;
}

} // namespace statelens
