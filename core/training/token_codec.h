#pragma once

#include "text/tokenizer.h"

namespace statelens {

/// Builds sources and targets. Training and every read-out go through it, so they cannot drift apart.
class TokenCodec {
public:
    TokenCodec(std::unique_ptr<Tokenizer> tokenizer, std::size_t maxLength);

    const Tokenizer& tokenizer() const { return *tokenizer_; }
    std::size_t maxLength() const { return maxLength_; }
    void addMarkers();
    /// [START] and [END], or nothing.
    const TokenIds& markers() const { return markers_; }

    /// A context that is too long keeps its end.
    TokenIds source(std::string_view context) const;
    bool isOverlong(std::string_view context) const;

    /// What every target starts with.
    TokenIds opening() const;
    /// The opening, and [START] if the state is marked.
    TokenIds stateOpening(bool marked) const;
    /// What follows a state's last phrase.
    TokenId stateClosing(bool marked) const;
    /// The text and the end token.
    TokenIds closedText(std::string_view text) const;

    /// A target that is too long keeps its start.
    TokenIds textTarget(std::string_view text) const;
    TokenIds stateTarget(std::string_view stateText, bool marked) const;
    TokenIds stateThenTextTarget(std::string_view stateText, std::string_view text) const;

    /// Without markers and outer blanks.
    std::string decode(TokenIds ids) const;

private:
    TokenIds stateThen(std::string_view stateText, bool marked, const TokenIds& rest) const;
    TokenIds fitted(TokenIds target) const;
    std::size_t sourceRoom() const;

    std::unique_ptr<Tokenizer> tokenizer_;
    std::size_t maxLength_;
    SpecialTokens special_;
    TokenIds markers_;
};

/// `first`, then `second`.
TokenIds joined(TokenIds first, const TokenIds& second);

} // namespace statelens
