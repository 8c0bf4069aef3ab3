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
    std::size_t node = 0;
    for (const char byte : token.content) {
        node = nodes_[node].children.try_emplace(byte, nodes_.size()).first->second;
        if (node == nodes_.size()) {
            nodes_.emplace_back();
        }
    }
    if (!nodes_[node].entry) {
        nodes_[node].entry = Entry{std::move(token), id};
    }
}

const AddedTokenFinder::Entry* AddedTokenFinder::longestAtStart(std::string_view text) const {
    const Entry* longest = nullptr;
    const Node* node = &nodes_.front();
    for (const char byte : text) {
        const auto child = node->children.find(byte);
        if (child == node->children.end()) {
            break;
        }
        node = &nodes_[child->second];
        if (node->entry) {
            longest = &*node->entry;
        }
    }
    return longest;
}

std::vector<AddedTokenFinder::Segment> AddedTokenFinder::split(std::string_view text, bool findSpecial) const {
    std::vector<Segment> segments;
    std::size_t plainStart = 0;
    for (std::size_t position = 0; position < text.size();) {
        const Entry* found = longestAtStart(text.substr(position));
        if (found == nullptr) {
            ++position;
            continue;
        }
        const auto& [token, id] = *found;
        const std::size_t start = std::exchange(position, position + token.content.size());
        if ((token.special && !findSpecial) ||
            (token.singleWord && touchesWord(text.substr(0, start), text.substr(position)))) {
            continue;
        }

        std::string_view plain = text.substr(plainStart, std::max(start, plainStart) - plainStart);
        while (token.stripsLeft && isSpace(lastCharacter(plain))) {
            plain.remove_suffix(lastCharacter(plain).size());
        }
        // The search goes on within the swallowed space, as it does in the tokenizers package.
        plainStart = position;
        while (token.stripsRight && isSpace(firstCharacter(text.substr(plainStart)))) {
            plainStart += firstCharacter(text.substr(plainStart)).size();
        }
        if (!plain.empty()) {
            segments.push_back({plain, std::nullopt});
        }
        segments.push_back({token.content, id});
    }
    if (plainStart < text.size()) {
        segments.push_back({text.substr(plainStart), std::nullopt});
    }
    return segments;
}

} // namespace statelens
