#pragma once

#include "text/tokenizer.h"

namespace statelens {

/// In tokens: that of tiny and T5, and of BART unless its configuration says otherwise.
inline constexpr std::size_t usualMaxLength = 1024;

struct StateWording {
    std::string delimiter;
    bool marked = false;
};

struct PiecePlace {
    bool first = false;
    bool last = false;
};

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
    /// A phrase with what closes it: the delimiter, or after the last phrase [END] or the end token.
    TokenIds statePiece(std::string_view phrase, PiecePlace place, const StateWording& wording) const;
    /// What follows a state's last phrase.
    TokenId stateClosing(bool marked) const;
    /// The text and the end token.
    TokenIds closedText(std::string_view text) const;

    /// A target that is too long keeps its start.
    TokenIds textTarget(std::string_view text) const;
    TokenIds stateTarget(const std::vector<std::string>& phrases, const StateWording& wording) const;
    TokenIds stateThenTextTarget(const std::vector<std::string>& phrases, const StateWording& wording,
                                 std::string_view text) const;

    /// One token as it reads inside a text, with its leading space.
    std::string spell(TokenId id) const;
    /// Without markers and outer blanks.
    std::string decode(TokenIds ids) const;

private:
    TokenIds closedState(const std::vector<std::string>& phrases, const StateWording& wording) const;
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
