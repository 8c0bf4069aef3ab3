#include "text/added_tokens.h"

#include "support/strings.h"
#include "text/unicode.h"

#include <algorithm>
#include <utility>

namespace statelens {
namespace {

bool isSpace(std::string_view character) {
    static const Pattern space(concat("[", whiteSpaceClass, "]"));
    return space.occursIn(character);
}

bool touchesWord(std::string_view before, std::string_view after) {
    static const Pattern letter(R"([\p{L}\p{M}\p{Nd}\p{Pc}])");
    return letter.occursIn(lastCharacter(before)) || letter.occursIn(firstCharacter(after));
}

} // namespace

void AddedTokenFinder::add(AddedToken token, TokenId id) {
    if (token.content.empty()) {
        return;
    }
    auto& tokens = byFirstByte_[static_cast<unsigned char>(token.content.front())];
    const auto shorter = std::ranges::find_if(
        tokens, [&](const auto& other) { return other.first.content.size() < token.content.size(); });
    tokens.emplace(shorter, std::move(token), id);
}

std::vector<AddedTokenFinder::Segment> AddedTokenFinder::split(std::string_view text, bool findSpecial) const {
    std::vector<Segment> segments;
    std::size_t plainStart = 0;
    for (std::size_t position = 0; position < text.size();) {
        const auto& candidates = byFirstByte_[static_cast<unsigned char>(text[position])];
        const auto found = std::ranges::find_if(candidates, [&](const auto& candidate) {
            return text.substr(position).starts_with(candidate.first.content);
        });
        if (found == candidates.end()) {
            ++position;
            continue;
        }
        const auto& [token, id] = *found;
        const std::size_t start = std::exchange(position, position + token.content.size());
        if ((token.special && !findSpecial) ||
            (token.singleWord && touchesWord(text.substr(0, start), text.substr(position)))) {
            continue;
        }

        std::string_view plain = text.substr(plainStart, start - plainStart);
        while (token.stripsLeft && isSpace(lastCharacter(plain))) {
            plain.remove_suffix(lastCharacter(plain).size());
        }
        while (token.stripsRight && isSpace(firstCharacter(text.substr(position)))) {
            position += firstCharacter(text.substr(position)).size();
        }
        if (!plain.empty()) {
            segments.push_back({plain, std::nullopt});
        }
        segments.push_back({token.content, id});
        plainStart = position;
    }
    if (plainStart < text.size()) {
        segments.push_back({text.substr(plainStart), std::nullopt});
    }
    return segments;
}

} // namespace statelens
