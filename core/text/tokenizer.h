#pragma once

#include "support/tokens.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

struct SpecialTokens {
    std::optional<TokenId> begin; ///< The model's BOS token, whether or not encode() adds it. T5 has none.
    TokenId end = 0;
    std::optional<TokenId> padding; ///< BART and T5 always have one.
    std::optional<TokenId> mask;    ///< BART and T5 always have one; T5's is its first sentinel.
};

/// Gives the ids that the tokenizers package gives for the same files. Const functions may be called from several
/// threads.
class Tokenizer {
public:
    virtual ~Tokenizer() = default;

    /// As `tokenizer(text)`: special tokens written in the text are recognised, and the post-processor's are added.
    virtual TokenIds encode(std::string_view text) const = 0;
    /// As encode(), without the tokens that it puts before and after the text.
    virtual TokenIds encodeBare(std::string_view text) const = 0;
    /// Text as text: no token is added, and "</s>" is four characters. Added tokens that are not special are found.
    virtual TokenIds encodePlain(std::string_view text) const = 0;
    /// As encodePlain(), for text that goes on from earlier text, so no space or "▁" is put in front.
    virtual TokenIds encodeContinuation(std::string_view text) const = 0;
    /// What encode() puts before the text.
    virtual TokenIds leadingTokens() const = 0;
    /// Valid UTF-8. Leaves out the begin, end and padding tokens and ids that have no token, and writes other special
    /// tokens by name.
    virtual std::string decode(std::span<const TokenId> ids) const = 0;

    /// One more than the largest id.
    virtual std::size_t size() const = 0;
    virtual SpecialTokens specialTokens() const = 0;
    virtual std::optional<TokenId> findSpecialToken(std::string_view text) const = 0;
    /// Gives the token the next free id, unless it has one.
    virtual TokenId addSpecialToken(std::string_view text) = 0;

    /// Writes files that loadTokenizer() and Transformers' AutoTokenizer read, each by rename.
    virtual void save(const std::filesystem::path& folder) const = 0;
};

/// From a model's or an adapter's folder. A part of tokenizer.json that is not implemented is refused by name.
std::unique_ptr<Tokenizer> loadTokenizer(const std::filesystem::path& folder);

struct TokenizerLearning {
    std::size_t maxVocabulary = 2000;
    std::size_t minPairCount = 8;
    bool isDecoderOnly = false; ///< encode() then puts <s> before the text and nothing after it.
};

/// A byte-level BPE with BART's special tokens. It spells an unseen word in pieces, and puts a space before the text so
/// that a word has the same ids at the start as elsewhere.
std::unique_ptr<Tokenizer> learnTokenizer(const std::vector<std::string>& texts, const TokenizerLearning& options = {});

} // namespace statelens
