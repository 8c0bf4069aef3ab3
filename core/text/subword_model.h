#pragma once

#include "support/tokens.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace statelens {

struct StringHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

/// Can be searched with a string_view.
template <typename Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;

/// The "model" of tokenizer.json, which turns a word into pieces of a fixed vocabulary. It knows nothing of added
/// tokens.
class SubwordModel {
public:
    virtual ~SubwordModel() = default;

    virtual void encode(std::string_view word, TokenIds& ids) const = 0;
    /// The piece as the vocabulary writes it, for an id below size(). It is empty if the id is unused.
    virtual const std::string& piece(TokenId id) const = 0;

    virtual std::size_t size() const = 0;
    virtual std::optional<TokenId> find(std::string_view piece) const = 0;

    virtual nlohmann::json describe() const = 0;
};

/// Remembers the ids of short words, for several threads.
class WordCache {
public:
    template <typename Encode>
    void append(std::string_view word, TokenIds& ids, const Encode& encode) {
        {
            const std::shared_lock lock(mutex_);
            if (const auto known = words_.find(word); known != words_.end()) {
                ids.insert(ids.end(), known->second.begin(), known->second.end());
                return;
            }
        }
        TokenIds pieces = encode(word);
        ids.insert(ids.end(), pieces.begin(), pieces.end());
        const std::unique_lock lock(mutex_);
        if (word.size() <= maxWordBytes && words_.size() < maxWords) {
            words_.emplace(word, std::move(pieces));
        }
    }

private:
    static constexpr std::size_t maxWordBytes = 64;
    static constexpr std::size_t maxWords = 100'000;

    std::shared_mutex mutex_;
    StringMap<TokenIds> words_;
};

} // namespace statelens
