#include "training/token_codec.h"

#include "support/strings.h"

#include <algorithm>
#include <array>

namespace statelens {
namespace {

constexpr std::array<std::string_view, 2> markerNames{"[START]", "[END]"};

} // namespace

TokenIds joined(TokenIds first, const TokenIds& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

TokenCodec::TokenCodec(std::unique_ptr<Tokenizer> tokenizer, std::size_t maxLength)
    : tokenizer_(std::move(tokenizer)), maxLength_(maxLength), special_(tokenizer_->specialTokens()) {
    if (std::ranges::all_of(markerNames, [&](auto name) { return tokenizer_->findSpecialToken(name).has_value(); })) {
        addMarkers();
    }
}

void TokenCodec::addMarkers() {
    markers_ = {tokenizer_->addSpecialToken(markerNames[0]), tokenizer_->addSpecialToken(markerNames[1])};
}

std::size_t TokenCodec::sourceRoom() const {
    return maxLength_ - opening().size() - 1;
}

TokenIds TokenCodec::source(std::string_view context) const {
    TokenIds text = tokenizer_->encodePlain(context);
    text.erase(text.begin(), text.end() - static_cast<std::ptrdiff_t>(std::min(text.size(), sourceRoom())));
    text.push_back(special_.end);
    return joined(opening(), text);
}

bool TokenCodec::isOverlong(std::string_view context) const {
    // No tokenizer makes more tokens than a text has bytes, plus one for a leading space.
    return context.size() >= sourceRoom() && tokenizer_->encodePlain(context).size() > sourceRoom();
}

TokenIds TokenCodec::opening() const {
    return special_.begin ? TokenIds{*special_.begin} : TokenIds{};
}

TokenIds TokenCodec::stateOpening(bool marked) const {
    return marked ? joined(opening(), {markers_.at(0)}) : opening();
}

TokenId TokenCodec::stateClosing(bool marked) const {
    return marked ? markers_.at(1) : special_.end;
}

TokenIds TokenCodec::statePiece(std::string_view phrase, PiecePlace place, const StateWording& wording) const {
    std::string text(place.first ? "" : " ");
    text.append(phrase).append(place.last ? "" : wording.delimiter);
    TokenIds ids = tokenizer_->encodePlain(text);
    if (place.last) {
        ids.push_back(stateClosing(wording.marked));
    }
    return ids;
}

TokenIds TokenCodec::closedText(std::string_view text) const {
    return joined(tokenizer_->encodePlain(text), {special_.end});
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
    target.resize(std::min(target.size(), maxLength_));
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
