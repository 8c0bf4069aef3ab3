#include "answers/prompted/prompt_codec.h"

#include <algorithm>
#include <utility>

namespace statelens {

PromptCodec::PromptCodec(const TokenCodec& codec, std::optional<ChatFormat> chat)
    : codec_(codec), chat_(std::move(chat)), endsAtLineBreak_(!chat_ && codec.isDecoderOnly()) {
    const Tokenizer& tokenizer = codec.tokenizer();
    if (!endsAtLineBreak_) {
        endTokens_ = {chat_ ? chat_->closing(tokenizer) : codec.closing()};
        return;
    }
    // Some tokenizers join a line break with the full stop before it, or with further breaks.
    for (TokenId token = 0; std::cmp_less(token, tokenizer.size()); ++token) {
        if (token == codec.closing() || contains(tokenizer.decode({&token, 1}), "\n")) {
            endTokens_.push_back(token);
        }
    }
}

bool PromptCodec::isEnd(TokenId token) const {
    return std::ranges::binary_search(endTokens_, token);
}

std::string PromptCodec::textOf(const Prompt& prompt) const {
    return chat_ ? chat_->textOf(prompt.messages()) : prompt.plainText();
}

TokenIds PromptCodec::tokensOf(const Prompt& prompt) const {
    const Tokenizer& tokenizer = codec_.tokenizer();
    if (chat_) {
        return chat_->tokensOf(prompt.messages(), tokenizer);
    }
    return codec_.isDecoderOnly() ? joined(tokenizer.leadingTokens(), tokenizer.encodePlain(prompt.plainText()))
                                  : joined(codec_.opening(), codec_.closedText(prompt.plainText()));
}

std::size_t PromptCodec::roomAfter(std::size_t promptTokens) const {
    const std::size_t length = codec_.sourceLength() + codec_.targetLength();
    return codec_.isDecoderOnly() ? length - std::min(length, promptTokens) : codec_.targetLength();
}

PromptCodec::Fitted PromptCodec::fit(const PromptQuestion& question) const {
    const std::size_t whole = roomAfter(0);
    const std::size_t length = codec_.isDecoderOnly() ? whole - std::min(question.answerTokens, whole / 2) : whole;
    std::size_t low = question.leastCutFor(length);
    if (TokenIds tokens = tokensOf(question.prompt(low)); tokens.size() <= length) {
        return {low, std::move(tokens)};
    }
    // A prompt only shrinks as its cut grows.
    Fitted fitted{question.mostCut() + 1};
    for (++low; low < fitted.cut;) {
        const std::size_t middle = (low + fitted.cut) / 2;
        if (TokenIds tokens = tokensOf(question.prompt(middle)); tokens.size() <= length) {
            fitted = {middle, std::move(tokens)};
        } else {
            low = middle + 1;
        }
    }
    return fitted;
}

TokenIds PromptCodec::piece(std::string_view text, PiecePlace place, const std::string& lead,
                            const std::string& ending) const {
    const Tokenizer& tokenizer = codec_.tokenizer();
    const std::string spaced = concat(!place.first ? " " : endsAtLineBreak_ ? lead : "", simplified(text));
    const auto encode = [&](const std::string& words) {
        return codec_.isDecoderOnly() ? tokenizer.encodeContinuation(words) : tokenizer.encodePlain(words);
    };
    if (!place.last) {
        return encode(spaced);
    }
    if (!endsAtLineBreak_) {
        return joined(encode(spaced), endTokens_);
    }
    // It is tokenized as the examples' answers are, with more text after its line breaks.
    TokenIds tokens = encode(spaced + ending + "A");
    const auto end = std::ranges::find_if(tokens, [&](TokenId token) { return isEnd(token); });
    if (end == tokens.end()) {
        return joined(encode(spaced), {codec_.closing()});
    }
    tokens.erase(end + 1, tokens.end());
    return tokens;
}

std::string PromptCodec::answerIn(TokenIds tokens) const {
    if (!endsAtLineBreak_) {
        std::erase(tokens, endTokens_.front());
        return codec_.decode(std::move(tokens));
    }
    const std::string text = codec_.decode(std::move(tokens));
    return std::string(trim(text.substr(0, text.find('\n'))));
}

} // namespace statelens
