#pragma once

#include "answers/prompted/prompt.h"
#include "training/token_codec.h"

namespace statelens {

/// Turns prompts and their answers into a model's tokens. The codec must outlive it.
class PromptCodec {
public:
    /// Without a chat format a prompt is plain text, and a line break ends its answer.
    PromptCodec(const TokenCodec& codec, std::optional<ChatFormat> chat);

    std::string textOf(const Prompt& prompt) const;
    TokenIds tokensOf(const Prompt& prompt) const;

    struct Fitted {
        std::size_t cut = 0;
        TokenIds tokens; ///< empty if even the last step alone is too long
    };
    /// The longest prompt that leaves room for the answer, which may take up to half of a decoder-only model's length.
    Fitted fit(const PromptQuestion& question) const;
    /// How many tokens can follow a prompt of this many.
    std::size_t roomAfter(std::size_t promptTokens) const;

    /// A part of an answer. The last one has what ends the answer. `lead` is the prompt's.
    TokenIds piece(std::string_view text, PiecePlace place, const std::string& lead, const std::string& ending) const;
    const TokenIds& endTokens() const { return endTokens_; }
    /// Of generated tokens, without what ended them.
    std::string answerIn(TokenIds tokens) const;

private:
    bool isEnd(TokenId token) const;

    const TokenCodec& codec_;
    std::optional<ChatFormat> chat_;
    bool endsAtLineBreak_;
    TokenIds endTokens_; ///< sorted
};

} // namespace statelens
