#include "text/unicode.h"

#include "support/error.h"

#include <nlohmann/json.hpp>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace statelens {
namespace {

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

bool isAscii(std::string_view bytes) {
    return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
}

int combiningClass(utf8proc_int32_t character) {
    return utf8proc_get_property(character)->combining_class;
}

/// The characters taken apart, with each run of marks in canonical order. utf8proc_decompose() would do the same, but
/// its sort takes quadratic time on a long run.
std::vector<utf8proc_int32_t> decomposed(std::string_view text) {
    std::vector<utf8proc_int32_t> characters;
    while (!text.empty()) {
        const std::string_view bytes = firstCharacter(text);
        text.remove_prefix(bytes.size());
        utf8proc_int32_t character = 0;
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), &character);
        std::array<utf8proc_int32_t, 8> parts{};
        const auto count = utf8proc_decompose_char(character, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
        if (count < 0 || count > std::ssize(parts)) {
            throw Error("cannot normalise the text");
        }
        characters.insert(characters.end(), parts.begin(), parts.begin() + count);
    }
    for (auto run = characters.begin(); run != characters.end();) {
        const auto end = std::ranges::find(run + 1, characters.end(), 0, combiningClass);
        if (end - run > 1) {
            std::ranges::stable_sort(run, end, {}, combiningClass);
        }
        run = end;
    }
    return characters;
}

std::string composed(std::vector<utf8proc_int32_t> buffer) {
    // utf8proc writes the UTF-8 over the characters, and needs room for a zero byte after it.
    buffer.push_back(0);
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    const auto length = utf8proc_reencode(buffer.data(), std::ssize(buffer) - 1, options);
    if (length < 0) {
        throw Error(concat("cannot normalise the text: ", utf8proc_errmsg(length)));
    }
    return {reinterpret_cast<const char*>(buffer.data()), static_cast<std::size_t>(length)};
}

[[noreturn]] void throwPatternError(int code) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(code, message.data(), message.size());
    throw Error(concat("cannot split the text: ", reinterpret_cast<const char*>(message.data())));
}

} // namespace

std::string validUtf8(std::string_view bytes) {
    if (isAscii(bytes)) {
        return std::string(bytes);
    }
    using nlohmann::json;
    return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

std::string toNfc(std::string_view text) {
    if (isAscii(text)) {
        return std::string(text);
    }
    // utf8proc 2.8 swallows this Hangul vowel after a syllable. It combines with nothing, so it can be kept apart.
    constexpr std::string_view oldVowel = "\u11A7";
    std::vector<std::string> stretches;
    for (const std::string_view stretch : split(text, oldVowel)) {
        stretches.push_back(composed(decomposed(stretch)));
    }
    return join(stretches, oldVowel);
}

std::string caseFolded(std::string_view text) {
    if (isAscii(text)) {
        return asciiLower(text);
    }
    const auto options =
        static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
    utf8proc_uint8_t* folded = nullptr;
    const auto length =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &folded, options);
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, &std::free);
    if (length < 0) {
        throw Error(concat("cannot normalise the text: ", utf8proc_errmsg(length)));
    }
    return {reinterpret_cast<const char*>(folded), static_cast<std::size_t>(length)};
}

std::string_view firstCharacter(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size() && continuesCharacter(text[length])) {
        ++length;
    }
    return text.substr(0, length);
}

std::string_view lastCharacter(std::string_view text) {
    std::size_t start = text.size();
    while (start > 0 && continuesCharacter(text[--start])) {
    }
    return text.substr(start);
}

Pattern::Pattern(const std::string& expression) {
    int failure = 0;
    PCRE2_SIZE position = 0;
    pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(),
                                     PCRE2_UTF | PCRE2_UCP, &failure, &position, nullptr);
    if (code == nullptr) {
        throwPatternError(failure);
    }
    code_.reset(code, &pcre2_code_free);
    // Where this fails, pcre2_match() interprets the pattern instead.
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
}

bool Pattern::canMatchNothing() const {
    std::uint32_t answer = 0;
    pcre2_pattern_info(static_cast<const pcre2_code*>(code_.get()), PCRE2_INFO_MATCHEMPTY, &answer);
    return answer != 0;
}

std::vector<std::string_view> Pattern::findAll(std::string_view text) const {
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(pcre2_match_data_create(1, nullptr),
                                                                                    &pcre2_match_data_free);
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(match.get());
    std::vector<std::string_view> matches;
    for (std::size_t start = 0; start < text.size(); start = bounds[1]) {
        const int result =
            pcre2_match(static_cast<const pcre2_code*>(code_.get()), reinterpret_cast<PCRE2_SPTR>(text.data()),
                        text.size(), start, PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, match.get(), nullptr);
        if (result == PCRE2_ERROR_NOMATCH) {
            break;
        }
        if (result < 0) {
            throwPatternError(result);
        }
        matches.push_back(text.substr(bounds[0], bounds[1] - bounds[0]));
    }
    return matches;
}

} // namespace statelens
