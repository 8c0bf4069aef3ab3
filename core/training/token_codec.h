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
///
/// For a decoder-only model, a source has a line for each step and a next sentence is one more line. So a source and
/// its next sentence are the following step's source, which is what lets a transcript be learned on one trunk.
class TokenCodec {
public:
    TokenCodec(std::unique_ptr<Tokenizer> tokenizer, std::size_t modelLength, bool isDecoderOnly = false);

    const Tokenizer& tokenizer() const { return *tokenizer_; }
    bool isDecoderOnly() const { return isDecoderOnly_; }
    /// The most tokens that each may have. In a decoder-only model the two share its length.
    std::size_t sourceLength() const { return sourceLength_; }
    std::size_t targetLength() const { return targetLength_; }
    void addMarkers();
    /// [START] and [END], or nothing.
    const TokenIds& markers() const { return markers_; }

    /// The text with spaces for its line breaks, where those end a step.
    std::string asOneLine(std::string_view text) const;
    /// A context that is too long keeps its end. A decoder-only model loses whole lines, as long as one is left.
    TokenIds source(std::string_view context) const;
    bool isOverlong(std::string_view context) const;
    bool isOverlongSentence(std::string_view text) const;

    /// What every target starts with.
    TokenIds opening() const;
    /// What ends a target: the end token, or for a decoder-only model a line break.
    TokenId closing() const { return closing_; }
    /// The opening, and [START] if the state is marked.
    TokenIds stateOpening(bool marked) const;
    /// A phrase with what closes it: the delimiter, or after the last phrase [END] or the closing.
    TokenIds statePiece(std::string_view phrase, PiecePlace place, const StateWording& wording) const;
    /// What follows a state's last phrase.
    TokenId stateClosing(bool marked) const;
    /// The text and the closing.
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
    /// The last lines that fit, and whether those are all.
    std::pair<TokenIds, bool> lastLines(std::string_view context) const;
    bool exceeds(std::string_view text, std::size_t length) const;

    std::unique_ptr<Tokenizer> tokenizer_;
    bool isDecoderOnly_;
    std::size_t targetLength_;
    std::size_t sourceLength_;
    SpecialTokens special_;
    TokenId closing_;
    TokenIds markers_;
};

/// `first`, then `second`.
TokenIds joined(TokenIds first, const TokenIds& second);

} // namespace statelens
