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
    std::optional<TokenId> begin; ///< BART's <s>; T5 has none
    TokenId end = 0;
    TokenId padding = 0;
    TokenId mask = 0; ///< T5's first sentinel
};

/// Gives the ids that Transformers gives for the same files. Const functions may be called from several threads.
class Tokenizer {
public:
    virtual ~Tokenizer() = default;

    /// As `tokenizer(text)`: special tokens written in the text are recognised, and begin and end tokens are added.
    virtual TokenIds encode(std::string_view text) const = 0;
    /// Text as text: no token is added, and "</s>" is four characters.
    virtual TokenIds encodePlain(std::string_view text) const = 0;
    /// Valid UTF-8. Leaves out the begin, end and padding tokens, and writes other special tokens by name.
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

/// From a model folder of BART or T5.
std::unique_ptr<Tokenizer> loadTokenizer(const std::filesystem::path& folder);

struct TokenizerLearning {
    std::size_t maxVocabulary = 2000;
    std::size_t minPairCount = 8;
};

/// A byte-level BPE with BART's special tokens. It spells an unseen word in pieces, and puts a space before the text so
/// that a word has the same ids at the start as elsewhere.
std::unique_ptr<Tokenizer> learnTokenizer(const std::vector<std::string>& texts, const TokenizerLearning& options = {});

} // namespace statelens
