#include "training/token_codec.h"

#include "support/strings.h"

#include "support/error.h"
#include <algorithm>
#include <array>

namespace statelens {
namespace {

constexpr std::array<std::string_view, 2> markerNames{"[START]", "[END]"};

TokenId lineBreakOf(const Tokenizer& tokenizer) {
    const TokenIds ids = tokenizer.encodeContinuation("\n");
    // A tokenizer without a token for it can still end a step with its end token.
    return ids.size() == 1 ? ids.front() : tokenizer.specialTokens().end;
}

void keepEnd(TokenIds& ids, std::size_t count) {
    ids.erase(ids.begin(), ids.end() - static_cast<std::ptrdiff_t>(std::min(ids.size(), count)));
}

} // namespace

TokenIds joined(TokenIds first, const TokenIds& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

TokenCodec::TokenCodec(std::unique_ptr<Tokenizer> tokenizer, std::size_t modelLength, bool isDecoderOnly)
    : tokenizer_(std::move(tokenizer)), isDecoderOnly_(isDecoderOnly),
      targetLength_(isDecoderOnly ? std::min(modelLength / 2, usualMaxLength) : modelLength),
      sourceLength_(isDecoderOnly ? modelLength - targetLength_ : modelLength), special_(tokenizer_->specialTokens()),
      closing_(isDecoderOnly ? lineBreakOf(*tokenizer_) : special_.end) {
    if (std::ranges::all_of(markerNames, [&](auto name) { return tokenizer_->findSpecialToken(name).has_value(); })) {
        addMarkers();
    }
}

void TokenCodec::addMarkers() {
    markers_ = {tokenizer_->addSpecialToken(markerNames[0]), tokenizer_->addSpecialToken(markerNames[1])};
}

std::string TokenCodec::asOneLine(std::string_view text) const {
    std::string line(text);
    if (isDecoderOnly_) {
        std::ranges::replace_if(
            line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    }
    return line;
}

std::pair<TokenIds, bool> TokenCodec::lastLines(std::string_view context) const {
    const TokenIds leading = tokenizer_->leadingTokens();
    const std::size_t room = sourceLength_ - leading.size();
    const std::vector<std::string_view> lines = split(context, "\n");
    TokenIds kept;
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
        TokenIds longer = joined(closedText(*line), kept);
        if (longer.size() > room) {
            keepEnd(longer, kept.empty() ? room : kept.size());
            return {joined(leading, longer), false};
        }
        kept = std::move(longer);
    }
    return {joined(leading, kept), true};
}

TokenIds TokenCodec::source(std::string_view context) const {
    if (isDecoderOnly_) {
        return lastLines(context).first;
    }
    TokenIds text = closedText(context);
    keepEnd(text, sourceLength_ - opening().size());
    return joined(opening(), text);
}

bool TokenCodec::exceeds(std::string_view text, std::size_t length) const {
    // No tokenizer makes more tokens than a text has bytes, plus one for a leading space.
    const std::size_t room = length - opening().size();
    return text.size() + 1 >= room && closedText(text).size() > room;
}

bool TokenCodec::isOverlong(std::string_view context) const {
    return isDecoderOnly_ ? !lastLines(context).second : exceeds(context, sourceLength_);
}

bool TokenCodec::isOverlongSentence(std::string_view text) const {
    return exceeds(text, targetLength_);
}

TokenIds TokenCodec::opening() const {
    return special_.begin && !isDecoderOnly_ ? TokenIds{*special_.begin} : TokenIds{};
}

TokenIds TokenCodec::stateOpening(bool marked) const {
    return marked ? joined(opening(), {markers_.at(0)}) : opening();
}

TokenId TokenCodec::stateClosing(bool marked) const {
    return marked ? markers_.at(1) : closing_;
}

TokenIds TokenCodec::statePiece(std::string_view phrase, PiecePlace place, const StateWording& wording) const {
    std::string text(place.first ? "" : " ");
    text.append(phrase).append(place.last ? "" : wording.delimiter);
    TokenIds ids = isDecoderOnly_ && !place.first ? tokenizer_->encodeContinuation(asOneLine(text))
                                                  : tokenizer_->encodePlain(asOneLine(text));
    if (place.last) {
        ids.push_back(stateClosing(wording.marked));
    }
    return ids;
}

TokenIds TokenCodec::closedText(std::string_view text) const {
    return joined(tokenizer_->encodePlain(asOneLine(text)), {closing_});
}

TokenIds TokenCodec::closedState(const std::vector<std::string>& phrases, const StateWording& wording) const {
    TokenIds ids = stateOpening(wording.marked);
    for (std::size_t index = 0; index < phrases.size(); ++index) {
        ids = joined(std::move(ids), statePiece(phrases[index], {index == 0, index + 1 == phrases.size()}, wording));
    }
    if (phrases.empty()) {
        ids.push_back(stateClosing(wording.marked));
    }
    return ids;
}

TokenIds TokenCodec::fitted(TokenIds target) const {
    target.resize(std::min(target.size(), targetLength_));
    return target;
}

TokenIds TokenCodec::textTarget(std::string_view text) const {
    return fitted(joined(opening(), closedText(text)));
}

TokenIds TokenCodec::stateTarget(const std::vector<std::string>& phrases, const StateWording& wording) const {
    return fitted(closedState(phrases, wording));
}

TokenIds TokenCodec::stateThenTextTarget(const std::vector<std::string>& phrases, const StateWording& wording,
                                         std::string_view text) const {
    return fitted(joined(closedState(phrases, wording), closedText(text)));
}

std::string TokenCodec::spell(TokenId id) const {
    if (id == special_.begin || id == special_.end) {
        return id == special_.end ? "</s>" : "<s>";
    }
    // Decoding drops a space at the very start, so the token is spelled after another.
    const TokenId anchor = tokenizer_->encodePlain("a").back();
    return tokenizer_->decode(std::array{anchor, id}).substr(tokenizer_->decode({&anchor, 1}).size());
}

std::string TokenCodec::decode(TokenIds ids) const {
    // T5's table has more rows than its tokenizer has tokens.
    std::erase_if(ids, [&](TokenId id) {
        return static_cast<std::size_t>(id) >= tokenizer_->size() || std::ranges::count(markers_, id) > 0;
    });
    return std::string(trim(tokenizer_->decode(ids)));
}

} // namespace statelens
