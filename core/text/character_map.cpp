#include "text/character_map.h"

#include "support/error.h"
#include "text/unicode.h"

#include <openssl/evp.h>

#include <cstring>

namespace statelens {
namespace {

constexpr std::uint32_t leafBit = 1U << 31U;

std::uint32_t labelOf(std::uint32_t unit) {
    return unit & (leafBit | 0xFFU);
}

bool hasLeaf(std::uint32_t unit) {
    return (unit & 0x100U) != 0;
}

std::uint32_t offsetToChildren(std::uint32_t unit) {
    return (unit >> 10U) << ((unit & 0x200U) >> 6U);
}

} // namespace

CharacterMap::CharacterMap(std::string_view compiled) {
    if (compiled.empty()) {
        return;
    }
    std::uint32_t trieBytes = 0;
    if (compiled.size() >= sizeof trieBytes) {
        std::memcpy(&trieBytes, compiled.data(), sizeof trieBytes);
        compiled.remove_prefix(sizeof trieBytes);
    }
    if (trieBytes < sizeof(std::uint32_t) || trieBytes > compiled.size()) {
        throw Error("the normalisation rules are cut off");
    }
    trie_.resize(trieBytes / sizeof(std::uint32_t));
    std::memcpy(trie_.data(), compiled.data(), trie_.size() * sizeof(std::uint32_t));
    replacements_ = compiled.substr(trieBytes);
}

std::string CharacterMap::toBase64(const std::string& bytes) {
    std::string text(bytes.size() / 3 * 4 + 5, '\0');
    text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                                reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
    return text;
}

CharacterMap CharacterMap::fromBase64(const std::string& text) {
    std::string bytes(text.size(), '\0');
    const int length =
        EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                        reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
    const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
    if (length < padding) {
        throw Error("the normalisation rules are not Base64");
    }
    bytes.resize(length - padding);
    return CharacterMap(bytes);
}

std::optional<std::string_view> CharacterMap::replacementOfPrefix(std::string_view text) const {
    std::size_t node = offsetToChildren(trie_.front());
    for (const unsigned char byte : text) {
        node ^= byte;
        if (byte == 0 || node >= trie_.size() || labelOf(trie_[node]) != byte) {
            break;
        }
        const std::uint32_t unit = trie_[node];
        node ^= offsetToChildren(unit);
        if (hasLeaf(unit) && node < trie_.size() && (trie_[node] & ~leafBit) < replacements_.size()) {
            return replacements_.c_str() + (trie_[node] & ~leafBit);
        }
    }
    return std::nullopt;
}

std::string CharacterMap::apply(std::string_view text) const {
    if (trie_.empty()) {
        return std::string(text);
    }
    constexpr std::size_t maxWholeGraphemeBytes = 5;
    static const Pattern graphemes(R"(\X)");
    std::string result;
    for (std::string_view grapheme : graphemes.findAll(text)) {
        if (const auto whole =
                grapheme.size() <= maxWholeGraphemeBytes ? replacementOfPrefix(grapheme) : std::nullopt) {
            result += *whole;
            continue;
        }
        while (!grapheme.empty()) {
            const std::string_view character = firstCharacter(grapheme);
            result += replacementOfPrefix(character).value_or(character);
            grapheme.remove_prefix(character.size());
        }
    }
    // Damaged rules could hold any bytes.
    return validUtf8(result);
}

} // namespace statelens
