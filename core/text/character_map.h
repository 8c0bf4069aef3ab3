#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

/// Applies a SentencePiece model's normalisation rules the way Transformers does: one grapheme at a time, by the
/// shortest rule. The library takes the longest rule, which gives other ids where combining marks pile up.
class CharacterMap {
public:
    /// From the model's precompiled_charsmap. An empty one changes nothing.
    explicit CharacterMap(std::string_view compiled);
    /// tokenizer.json holds the same bytes in Base64.
    static CharacterMap fromBase64(const std::string& text);
    static std::string toBase64(const std::string& bytes);

    std::string apply(std::string_view text) const;

private:
    std::optional<std::string_view> replacementOfPrefix(std::string_view text) const;

    std::vector<std::uint32_t> trie_; ///< a Darts double array, whose values are offsets into replacements_
    std::string replacements_;        ///< each ends with a zero byte
};

} // namespace statelens
